#include "support/encoding.h"

#include "support/code_page.h"
#include "support/strings.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace cudagen {
namespace {

constexpr char32_t replacement = 0xFFFD;
constexpr int western_code_page = 1252;

unsigned byte_at(std::string_view bytes, std::size_t at) { return static_cast<unsigned char>(bytes[at]); }

Character read_utf8(std::string_view bytes) {
    const unsigned lead = byte_at(bytes, 0);
    if (lead < 0x80) return {lead, 1};
    const std::size_t width = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    if (lead < 0xC2 || lead > 0xF4 || bytes.size() < width) return {replacement, 1};
    char32_t value = lead & (0x7FU >> width);
    for (std::size_t i = 1; i < width; ++i) {
        if ((byte_at(bytes, i) & 0xC0U) != 0x80) return {replacement, 1};
        value = (value << 6U) | (byte_at(bytes, i) & 0x3FU);
    }
    const bool overlong = (width == 3 && value < 0x800) || (width == 4 && value < 0x10000);
    if (overlong || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000)) return {replacement, 1};
    return {value, width};
}

Character read_utf16(std::string_view bytes, bool little_endian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        return byte_at(bytes, at + (little_endian ? 0 : 1)) | (byte_at(bytes, at + (little_endian ? 1 : 0)) << 8U);
    };
    if (bytes.size() < 2) return {replacement, 1};
    const char32_t first = unit(0);
    if (first < 0xD800 || first >= 0xE000) return {first, 2};
    if (first >= 0xDC00 || bytes.size() < 4 || unit(2) < 0xDC00 || unit(2) >= 0xE000) return {replacement, 2};
    return {0x10000 + ((first - 0xD800) << 10U) + (unit(2) - 0xDC00), 4};
}

Character read_character(std::string_view bytes, const Encoding& encoding) {
    if (encoding.kind == Encoding::Kind::utf8) return read_utf8(bytes);
    if (encoding.kind != Encoding::Kind::code_page) return read_utf16(bytes, encoding.kind == Encoding::Kind::utf16le);
    if (byte_at(bytes, 0) < 0x80) return {byte_at(bytes, 0), 1};
    return read_from_code_page(bytes, encoding.code_page).value_or(Character{replacement, 1});
}

void append_utf16(std::string& bytes, char32_t character, bool little_endian) {
    const auto append_unit = [&](char32_t unit) {
        bytes += static_cast<char>(little_endian ? unit : unit >> 8U);
        bytes += static_cast<char>(little_endian ? unit >> 8U : unit);
    };
    if (character >= 0x10000) {
        append_unit(0xD800 + ((character - 0x10000) >> 10U));
        append_unit(0xDC00 + (character & 0x3FFU));
    } else {
        append_unit(character);
    }
}

std::size_t mark_length(const Encoding& encoding) {
    if (!encoding.byte_order_mark) return 0;
    return encoding.kind == Encoding::Kind::utf8 ? 3 : 2;
}

std::size_t utf8_length(char32_t c) {
    return 1U + (c >= 0x80 ? 1U : 0U) + (c >= 0x800 ? 1U : 0U) + (c >= 0x10000 ? 1U : 0U);
}

int declared_code_page(std::string_view bytes) {
    if (!istarts_with(trim(bytes), "<?xml")) return western_code_page;
    const auto declaration = bytes.substr(0, bytes.find("?>"));
    if (icontains(declaration, "gb2312") || icontains(declaration, "gbk") || icontains(declaration, "gb18030"))
        return 936;
    if (icontains(declaration, "shift_jis")) return 932;
    if (icontains(declaration, "ks_c_5601") || icontains(declaration, "euc-kr")) return 949;
    if (icontains(declaration, "big5")) return 950;
    const std::size_t at = ifind(declaration, "windows-125");
    if (at == std::string_view::npos) return western_code_page;
    return parse_int(declaration.substr(at + std::strlen("windows-"), 4)).value_or(western_code_page);
}

} // namespace

Encoding detect_encoding(std::string_view bytes) {
    using enum Encoding::Kind;
    if (bytes.starts_with("\xEF\xBB\xBF")) return {utf8, true};
    if (bytes.starts_with("\xFF\xFE")) return {utf16le, true};
    if (bytes.starts_with("\xFE\xFF")) return {utf16be, true};
    if (bytes.size() >= 4 && bytes[0] != 0 && bytes[1] == 0 && bytes[3] == 0) return {utf16le};
    if (bytes.size() >= 4 && bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0) return {utf16be};
    const int declared = declared_code_page(bytes);
    if (!is_valid_utf8(bytes)) return {code_page, false, declared};
    // Plain ASCII fits every code page, and text inserted later has to be in the declared one.
    const bool declares_code_page = declared != western_code_page || icontains(bytes.substr(0, 64), "\"windows-1252\"");
    if (declares_code_page && count_characters(bytes) == bytes.size()) return {code_page, false, declared};
    return {utf8};
}

std::string decode(std::string_view bytes, const Encoding& encoding) {
    bytes.remove_prefix(std::min(mark_length(encoding), bytes.size()));
    if (encoding.kind == Encoding::Kind::utf8 && is_valid_utf8(bytes)) return std::string(bytes);
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const Character character = read_character(bytes, encoding);
        append_utf8(text, character.value);
        bytes.remove_prefix(character.width);
    }
    return text;
}

std::optional<std::string> encode(std::string_view text, const Encoding& encoding) {
    if (encoding.kind == Encoding::Kind::utf8) return std::string(text);
    std::string bytes;
    while (!text.empty()) {
        const Character character = read_utf8(text);
        text.remove_prefix(character.width);
        if (encoding.kind != Encoding::Kind::code_page) {
            append_utf16(bytes, character.value, encoding.kind == Encoding::Kind::utf16le);
        } else if (character.value < 0x80) {
            bytes += static_cast<char>(character.value);
        } else if (const auto written = write_in_code_page(character.value, encoding.code_page)) {
            bytes += *written;
        } else {
            return std::nullopt;
        }
    }
    return bytes;
}

std::size_t byte_offset(std::string_view bytes, const Encoding& encoding, std::size_t text_offset) {
    std::size_t at = std::min(mark_length(encoding), bytes.size());
    for (std::size_t decoded = 0; decoded < text_offset && at < bytes.size();) {
        const Character character = read_character(bytes.substr(at), encoding);
        decoded += utf8_length(character.value);
        at += character.width;
    }
    return at;
}

bool is_valid_utf8(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        // Most files are ASCII, which passes eight bytes at a time.
        if (std::uint64_t word = 0; text.size() - at >= sizeof word) {
            std::memcpy(&word, &text[at], sizeof word);
            if ((word & 0x8080808080808080U) == 0) {
                at += sizeof word;
                continue;
            }
        }
        const Character character = read_utf8(text.substr(at));
        if (character.value == replacement && character.width == 1) return false;
        at += character.width;
    }
    return true;
}

void append_utf8(std::string& text, char32_t character) {
    const std::size_t length = utf8_length(character);
    const unsigned lead = length == 1 ? 0 : 0xFF00U >> length;
    text += static_cast<char>(lead | (character >> (6 * (length - 1))));
    for (std::size_t left = length - 1; left > 0; --left)
        text += static_cast<char>(0x80U | ((character >> (6 * (left - 1))) & 0x3FU));
}

std::size_t count_characters(std::string_view utf8) {
    return static_cast<std::size_t>(
        std::ranges::count_if(utf8, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; }));
}

std::string printable(std::string_view text, bool keep_line_feeds) {
    std::string result;
    while (!text.empty()) {
        const auto [c, width] = read_utf8(text);
        text.remove_prefix(width);
        const bool control = c < 0x20 || (c >= 0x7F && c < 0xA0);
        const bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
        const bool kept = c == '\t' || (c == '\n' && keep_line_feeds);
        append_utf8(result, (control || reorders) && !kept ? replacement : c);
    }
    return result;
}

} // namespace cudagen
