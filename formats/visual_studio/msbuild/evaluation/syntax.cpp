#include "formats/visual_studio/msbuild/evaluation/syntax.h"

#include "support/text/encoding.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>

namespace cudagen::msbuild {
namespace {

constexpr std::size_t escape_length = 3;

/// Calls `found(offset, character)` for each escape.
template <class Found> void for_each_escape(std::string_view text, Found found) {
    for (std::size_t at = text.find('%'); at != std::string_view::npos && at + escape_length <= text.size();
         at = text.find('%', at + 1)) {
        unsigned code = 0;
        const char* const end = text.data() + at + escape_length;
        if (std::from_chars(text.data() + at + 1, end, code, 16).ptr != end) continue;
        // A control character could pass for the marker of an unknown value.
        const bool is_control = code < ' ' && !is_space(static_cast<char>(code));
        std::string character;
        append_utf8(character, is_control ? U'\uFFFD' : static_cast<char32_t>(code));
        found(at, character);
    }
}

} // namespace

std::string escape(std::string_view text) {
    std::string escaped;
    escaped.reserve(text.size());
    for (const char c : text) {
        const bool special =
            c == '%' || c == '*' || c == '?' || c == '@' || c == '$' || c == '(' || c == ')' || c == ';' || c == '\'';
        if (special) escaped += fmt::format("%{:02x}", static_cast<int>(c));
        else escaped += c;
    }
    return escaped;
}

std::string unescape(std::string_view text) {
    std::string plain;
    std::size_t done = 0;
    for_each_escape(text, [&](std::size_t at, const std::string& character) {
        plain.append(text.substr(done, at - done)).append(character);
        done = at + escape_length;
    });
    plain.append(text.substr(done));
    return plain;
}

Text unescape(const Text& text) {
    Text plain;
    std::size_t done = 0;
    for_each_escape(text.str(), [&](std::size_t at, const std::string& character) {
        plain += text.substr(done, at - done);
        plain.append(character, text.substr(at, escape_length).origin());
        done = at + escape_length;
    });
    if (done == 0) return text;
    plain += text.substr(done);
    return plain;
}

std::size_t find_closing_parenthesis(std::string_view text, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '\'' || c == '"' || c == '`') at = text.find(c, at + 1);
        else if (c == '(') ++depth;
        else if (c == ')' && --depth == 0) return at;
        if (at == std::string_view::npos) break;
    }
    return std::string_view::npos;
}

std::optional<double> parse_number(std::string_view text) {
    const char* const end = text.data() + text.size();
    if (text.size() > 2 && istarts_with(text, "0x")) {
        std::uint32_t bits = 0;
        const auto read = std::from_chars(text.data() + 2, end, bits, 16);
        if (read.ec != std::errc{} || read.ptr != end) return std::nullopt;
        return static_cast<std::int32_t>(bits);
    }
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    if (text.empty() || (!is_digit(text.front()) && text.front() != '.')) return std::nullopt;
    double number = 0;
    const auto read = std::from_chars(end - text.size(), end, number, std::chars_format::fixed);
    if (read.ec != std::errc{} || read.ptr != end) return std::nullopt;
    return negative ? -number : number;
}

std::optional<std::vector<int>> parse_dotted(std::string_view text) {
    std::vector<int> numbers;
    for (const std::string_view part : split(text, '.')) {
        const auto number = parse_int(trim(part));
        if (!number || *number < 0 || numbers.size() == 4) return std::nullopt;
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<bool> parse_boolean(std::string_view text) {
    const bool negated = text.starts_with('!');
    if (negated) text.remove_prefix(1);
    if (is_one_of_ignoring_case(text, {"true", "on", "yes"})) return !negated;
    if (is_one_of_ignoring_case(text, {"false", "off", "no"})) return negated;
    return std::nullopt;
}

} // namespace cudagen::msbuild
