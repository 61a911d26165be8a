#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace cudagen {

/// The size and the first and last bytes of a text, which are all of it up to a size of 16. For names, these are
/// quicker to hash and compare than the characters.
struct TextEnds {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::size_t size = 0;

    explicit TextEnds(std::string_view text) : size(text.size()) {
        if (size >= 8) read<std::uint64_t>(text);
        else if (size >= 4) read<std::uint32_t>(text);
        else if (size >= 1) read_few(text);
    }

    bool operator==(const TextEnds&) const = default;

    /// `text` is the one that it was made from. The high bits are the good ones.
    [[nodiscard]] std::uint64_t hash(std::string_view text) const {
        std::uint64_t mixed = size;
        const auto mix = [&](std::uint64_t bytes) { mixed = (std::rotl(mixed, 23) ^ bytes) * 0x9E3779B97F4A7C15U; };
        mix(first);
        for (std::size_t at = 8; at + 8 < size; at += 8)
            mix(bytes_at<std::uint64_t>(text, at));
        mix(last);
        return mixed;
    }

private:
    template <class Number> static std::uint64_t bytes_at(std::string_view text, std::size_t at) {
        Number bytes = 0;
        std::memcpy(&bytes, text.data() + at, sizeof bytes);
        return bytes;
    }

    template <class Number> void read(std::string_view text) {
        first = bytes_at<Number>(text, 0);
        last = bytes_at<Number>(text, size - sizeof(Number));
    }

    void read_few(std::string_view text) {
        first = bytes_at<std::uint8_t>(text, 0) | (bytes_at<std::uint8_t>(text, size / 2) << 8U);
        last = bytes_at<std::uint8_t>(text, size - 1);
    }
};

} // namespace cudagen
