#include "workflows/logs/parsing/lines.h"

#include "support/text/encoding.h"
#include "support/text/strings.h"
#include "workflows/logs/parsing/spelling.h"

#include <algorithm>
#include <array>
#include <map>

namespace cudagen::logs {
namespace {

/// With its line feed, if it has one.
std::size_t length_of_narrow_line(std::string_view bytes) { return std::min(bytes.find('\n'), bytes.size() - 1) + 1; }

/// The length of the first line if that is in little-endian UTF-16, and otherwise 0.
std::size_t length_of_wide_line(std::string_view bytes) {
    using namespace std::string_view_literals;
    // A stray zero byte, as a tool or a crash leaves one, does not make a line wide.
    const std::string_view narrow = bytes.substr(0, length_of_narrow_line(bytes) + 1);
    if (static_cast<std::size_t>(std::ranges::count(narrow, '\0')) * 8 < narrow.size() || narrow.starts_with('\0'))
        return 0;
    for (std::size_t at = 0; at < bytes.size(); at += 2)
        if (bytes.substr(at, 2) == "\n\0"sv) return at + 2;
    return bytes.size();
}

/// GCC also writes links, which end in a bell or in another escape.
std::size_t end_of_escape(std::string_view line, std::size_t escape) {
    const bool is_link = line.substr(escape + 1).starts_with(']');
    const std::size_t last =
        is_link ? line.find_first_of("\a\\", escape) : line.find_first_not_of("0123456789;?", escape + 2);
    return std::min(last, line.size()) + 1;
}

std::string without_escapes(std::string_view line) {
    std::string plain;
    for (std::size_t at = 0; at < line.size();) {
        const std::size_t escape = std::min(line.find('\x1b', at), line.size());
        plain += line.substr(at, escape - at);
        if (escape == line.size()) break;
        at = end_of_escape(line, escape);
    }
    return plain;
}

/// The length of the start of `line` that has this shape, or 0. In a shape, 9 stands for one or more digits.
std::size_t length_of_shape(std::string_view line, std::string_view shape) {
    std::size_t at = 0;
    for (const char wanted : shape) {
        if (at == line.size()) return wanted == ' ' ? at : 0;
        if (wanted == '9' ? !is_digit(line[at]) : line[at] != wanted) return 0;
        at = wanted == '9' ? std::min(line.find_first_not_of("0123456789", at), line.size()) : at + 1;
    }
    return at;
}

std::string_view without_prefixes(std::string_view line) {
    static constexpr auto shapes = std::to_array<std::string_view>(
        {"9-9-9T9:9:9.9Z ", "9-9-9T9:9:9Z ", "[9-9-9T9:9:9.9Z] ", "9-9-9T9:9:9,9 ", "9-9-9 9:9:9 ", "[9-9-9 9:9:9] ",
         "[9:9:9] ", "9:9:9 ", "9:9.9 ", "#9 9.9 ", "#9 ", "9.9 ", "9>", "9:9>", "##[error]", "##[warning]", "[build] ",
         "[cmake] ", "cargo:warning="});
    // A CI service may stamp the output of Docker, which stamps MSBuild's.
    for (int layer = 0; layer < 3; ++layer) {
        const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
        std::size_t length = 0;
        for (const std::string_view shape : shapes)
            length = std::max(length, length_of_shape(line.substr(indent), shape));
        // Cargo calls all of a compiler's output a warning.
        if (line.starts_with("warning: ") && contains(line, ": error: ")) length = std::string_view("warning: ").size();
        if (length == 0) break;
        line.remove_prefix(indent + length);
    }
    return line;
}

/// The width at which a console cut the lines, or 0. No line of such a log is longer, and several are just as long.
std::size_t console_width(const std::vector<LogLine>& lines) {
    std::map<std::size_t, std::vector<std::string_view>> by_length;
    for (const LogLine& line : lines)
        by_length[count_characters(line.text)].push_back(line.text);
    if (by_length.empty()) return 0;
    const auto& [width, widest] = *by_length.rbegin();
    const bool is_usual = width == 79 || width == 80 || width == 119 || width == 120;
    const auto differs = [first = widest.front().substr(0, 12)](std::string_view line) {
        return !line.starts_with(first);
    };
    return is_usual || (width >= 60 && std::ranges::any_of(widest, differs)) ? width : 0;
}

bool starts_a_message(std::string_view line) {
    line = trim(without_prefixes(line));
    if (line.empty() || starts_with_any(line, "-- |[")) return true;
    const Diagnostic diagnostic = parse_line(line);
    return diagnostic.tool != Diagnostic::Tool::unknown;
}

bool is_start_of_path(std::string_view line) {
    line = trim(without_prefixes(line));
    return contains(line.substr(0, 3), ":\\") && !contains(line, ">") && !starts_a_message(line);
}

std::vector<LogLine> unwrapped(std::vector<LogLine> lines) {
    const std::size_t width = console_width(lines);
    if (width == 0) return lines;
    std::vector<LogLine> whole;
    bool is_cut = false;
    bool is_open = false;
    for (LogLine& line : lines) {
        const bool fills_the_width = count_characters(line.text) == width;
        const bool is_filled_by_cmake = width == 79 && line.text.find_first_not_of(' ') == 2;
        // The start of a long path reads as no message, and the rest of its line as one.
        if (!is_cut || (!is_open && starts_a_message(line.text))) whole.push_back(std::move(line));
        else whole.back().text += line.text.starts_with("  ") ? trim(line.text) : line.text;
        is_cut = fills_the_width && !is_filled_by_cmake;
        is_open = is_cut && whole.back().text.size() < 3 * width && is_start_of_path(whole.back().text);
    }
    return whole;
}

} // namespace

std::string decode_log(std::string_view bytes) {
    const Encoding whole = detect_encoding(bytes);
    if (encoding_problem(bytes).empty() || whole.kind == Encoding::Kind::utf16be) return decode(bytes, whole);
    std::string text;
    while (!bytes.empty()) {
        if (bytes.starts_with("\xFF\xFE")) bytes.remove_prefix(2);
        if (bytes.empty()) break;
        const std::size_t wide = length_of_wide_line(bytes);
        const std::string_view line = bytes.substr(0, wide != 0 ? wide : length_of_narrow_line(bytes));
        text += decode(line, wide != 0 ? Encoding{Encoding::Kind::utf16le} : detect_encoding(line));
        bytes.remove_prefix(line.size());
    }
    return text;
}

std::vector<LogLine> restore_lines(std::string_view text) {
    std::vector<LogLine> lines;
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t number = lines.empty() ? 1 : lines.back().number + 1;
        // A progress display ends its lines with a carriage return alone.
        for (const std::string_view part : split(line.substr(0, line.find_last_not_of('\r') + 1), '\r'))
            lines.push_back({number, without_escapes(part)});
    }
    lines = unwrapped(std::move(lines));
    for (LogLine& line : lines)
        line.text = std::string(without_prefixes(line.text));
    return lines;
}

} // namespace cudagen::logs
