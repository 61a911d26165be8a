#include "workflows/logs/parsing/spelling.h"

#include "support/text/strings.h"

#include <algorithm>
#include <array>

namespace cudagen::logs {
namespace {

struct Mark {
    std::string_view written;
    std::string_view plain;
};

constexpr auto wide_marks = std::to_array<Mark>({{"‘", "'"},
                                                 {"’", "'"},
                                                 {"“", "'"},
                                                 {"”", "'"},
                                                 {"„", "'"},
                                                 {"«\u00A0", "'"},
                                                 {"\u00A0»", "'"},
                                                 {"« ", "'"},
                                                 {"«", "'"},
                                                 {"»", "'"},
                                                 {"「", "'"},
                                                 {"」", "'"},
                                                 {"：", ": "},
                                                 {"\u00A0", " "}});

template <class Test> bool any_alternative(std::string_view alternatives, Test test) {
    while (!alternatives.empty()) {
        const std::string_view alternative = alternatives.substr(0, alternatives.find('|'));
        if (test(alternative)) return true;
        alternatives.remove_prefix(std::min(alternative.size() + 1, alternatives.size()));
    }
    return false;
}

} // namespace

std::string with_plain_marks(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const auto is_here = [&](const Mark& mark) { return text.substr(at).starts_with(mark.written); };
        const auto mark =
            static_cast<unsigned char>(c) < 0xC2 ? wide_marks.end() : std::ranges::find_if(wide_marks, is_here);
        if (mark == wide_marks.end()) {
            plain += c == '"' || c == '`' ? '\'' : c;
        } else {
            plain += mark->plain;
            at += mark->written.size() - 1;
        }
    }
    return plain;
}

std::string folded(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (const char c : with_plain_marks(text)) {
        if (c != ' ' && c != '\t') result += c == '\\' ? '/' : to_lower(c);
        else if (!result.ends_with(' ')) result += ' ';
    }
    return result;
}

std::vector<std::string> quoted_parts(std::string_view text) {
    const std::string plain = with_plain_marks(text);
    std::vector<std::string> parts;
    for (std::size_t open = plain.find('\''); open != std::string::npos; open = plain.find('\'', open + 1)) {
        // The apostrophe of "don't" or "d'ouvrir" opens nothing.
        if (open > 0 && is_letter(plain[open - 1])) continue;
        const std::size_t close = plain.find('\'', open + 1);
        if (close == std::string::npos) break;
        parts.emplace_back(trim(std::string_view(plain).substr(open + 1, close - open - 1)));
        open = close;
    }
    return parts;
}

std::string first_quoted(std::string_view text) {
    const auto parts = quoted_parts(text);
    return parts.empty() ? "" : parts.front();
}

bool has_any(std::string_view text, std::string_view alternatives) {
    return any_alternative(alternatives, [&](std::string_view one) { return contains(text, one); });
}

std::size_t find_any(std::string_view text, std::string_view alternatives) {
    std::size_t earliest = std::string_view::npos;
    any_alternative(alternatives, [&](std::string_view one) {
        earliest = std::min(earliest, text.find(one));
        return false;
    });
    return earliest;
}

bool starts_with_any(std::string_view text, std::string_view alternatives) {
    return any_alternative(alternatives, [&](std::string_view one) { return text.starts_with(one); });
}

bool equals_any(std::string_view text, std::string_view alternatives) {
    return any_alternative(alternatives, [&](std::string_view one) { return text == one; });
}

std::string_view text_after(std::string_view text, std::string_view lead) {
    const std::size_t at = text.find(lead);
    return at == std::string_view::npos ? std::string_view() : text.substr(at + lead.size());
}

std::optional<Version> version_after(std::string_view text, std::string_view leads) {
    for (const std::string_view lead : split(leads, '|')) {
        for (std::size_t at = text.find(lead); at != std::string_view::npos; at = text.find(lead, at + 1)) {
            const std::string_view rest = text.substr(at + lead.size(), 16);
            const auto numbers = split(rest.substr(0, rest.find_first_not_of("0123456789.")), '.');
            const auto major = parse_int(numbers[0]);
            const auto minor = numbers.size() > 1 ? parse_int(numbers[1]) : std::nullopt;
            if (major && minor) return Version{*major, *minor};
        }
    }
    return std::nullopt;
}

std::string_view leading_word(std::string_view text) {
    return text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_char) - text.begin()));
}

std::string_view last_element(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

} // namespace cudagen::logs
