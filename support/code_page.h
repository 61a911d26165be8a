#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// Single characters of Windows code pages, through the system's own tables.
namespace cudagen {

struct Character {
    char32_t value = 0;
    /// In bytes of the encoding that it was read from.
    std::size_t width = 0;
};

/// The first character of `bytes`.
std::optional<Character> read_from_code_page(std::string_view bytes, int code_page);
std::optional<std::string> write_in_code_page(char32_t character, int code_page);

} // namespace cudagen
