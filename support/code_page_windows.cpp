#include "support/code_page.h"

#include <windows.h>

#include <array>

namespace cudagen {

std::optional<Character> read_from_code_page(std::string_view bytes, int code_page) {
    const auto page = static_cast<UINT>(code_page);
    const std::size_t width = IsDBCSLeadByteEx(page, static_cast<BYTE>(bytes.front())) != 0 ? 2 : 1;
    wchar_t wide = 0;
    if (bytes.size() < width ||
        MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(), static_cast<int>(width), &wide, 1) != 1)
        return std::nullopt;
    return Character{wide, width};
}

std::optional<std::string> write_in_code_page(char32_t character, int code_page) {
    if (character > 0xFFFF) return std::nullopt;
    const auto wide = static_cast<wchar_t>(character);
    std::array<char, 4> bytes{};
    BOOL substituted = FALSE;
    const int count = WideCharToMultiByte(static_cast<UINT>(code_page), WC_NO_BEST_FIT_CHARS, &wide, 1, bytes.data(),
                                          static_cast<int>(bytes.size()), nullptr, &substituted);
    if (count <= 0 || substituted != FALSE) return std::nullopt;
    return std::string(bytes.data(), static_cast<std::size_t>(count));
}

} // namespace cudagen
