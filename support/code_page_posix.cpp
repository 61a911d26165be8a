#include "support/code_page.h"

#include <iconv.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <map>

namespace cudagen {
namespace {

class Converter {
public:
    Converter(const std::string& from, const std::string& to) : handle_(iconv_open(to.c_str(), from.c_str())) {}
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() {
        if (is_open()) iconv_close(handle_);
    }

    /// Nothing unless all of the input converts exactly.
    std::optional<std::string> convert(std::string input) {
        if (!is_open()) return std::nullopt;
        std::array<char, 16> output{};
        char* in = input.data();
        char* out = output.data();
        std::size_t in_left = input.size();
        std::size_t out_left = output.size();
        const bool exact = iconv(handle_, &in, &in_left, &out, &out_left) == 0;
        // Some code pages hold a letter back in case an accent follows.
        iconv(handle_, nullptr, nullptr, &out, &out_left);
        if (!exact) return std::nullopt;
        return std::string(output.data(), out);
    }

private:
    [[nodiscard]] bool is_open() const { return reinterpret_cast<std::intptr_t>(handle_) != -1; }

    iconv_t handle_;
};

Converter& converter_for(int code_page, bool reading) {
    thread_local std::map<std::pair<int, bool>, Converter> converters;
    const std::string name = "CP" + std::to_string(code_page);
    const std::string wide = "WCHAR_T";
    return converters.try_emplace({code_page, reading}, reading ? name : wide, reading ? wide : name).first->second;
}

} // namespace

std::optional<Character> read_from_code_page(std::string_view bytes, int code_page) {
    for (std::size_t width = 1; width <= 2 && width <= bytes.size(); ++width) {
        const auto wide = converter_for(code_page, true).convert(std::string(bytes.substr(0, width)));
        if (!wide || wide->size() != sizeof(char32_t)) continue;
        Character character{0, width};
        std::memcpy(&character.value, wide->data(), sizeof(char32_t));
        return character;
    }
    return std::nullopt;
}

std::optional<std::string> write_in_code_page(char32_t character, int code_page) {
    std::string wide(sizeof character, '\0');
    std::memcpy(wide.data(), &character, sizeof character);
    return converter_for(code_page, false).convert(wide);
}

} // namespace cudagen
