#include "project/cmake/values/lists.h"

#include "support/character_set.h"
#include "support/strings.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

Text unescape_separators(const Text& entry) {
    Text plain;
    std::size_t begin = 0;
    for (std::size_t at = 0; (at = entry.str().find("\\;", begin)) != std::string::npos; begin = at + 1)
        plain += entry.substr(begin, at - begin);
    return plain += entry.substr(begin);
}

std::size_t end_of_word(std::string_view line, std::size_t at, std::string_view separators) {
    char quote = 0;
    bool in_marker = false;
    // Every separator is a blank or a `;`.
    static constexpr CharacterSet ordinary(
        [](char c) { return static_cast<unsigned char>(c) > ' ' && c != ';' && c != '\\' && c != '"' && c != '\''; });
    for (; (at = ordinary.skip_many(line, at)) < line.size(); ++at) {
        const char c = line[at];
        if (c == marker_open || c == marker_close) in_marker = c == marker_open;
        else if (in_marker) continue;
        else if (c == '\\' && at + 1 < line.size() && contains("\"' ", line.substr(at + 1, 1))) ++at;
        else if (quote != 0) quote = c == quote ? '\0' : quote;
        else if (c == '"' || c == '\'') quote = c;
        else if (separators.find(c) != std::string_view::npos) break;
    }
    return at;
}

Text unquote(const Text& word, bool windows) {
    const std::string& chars = word.str();
    if (chars.find_first_of("\"'\\") == std::string::npos) return word;
    std::string plain;
    char quote = 0;
    for (std::size_t at = 0; at < chars.size(); ++at) {
        const char c = chars[at];
        const bool escapes = c == '\\' && at + 1 < chars.size() && (!windows || chars[at + 1] == '"');
        if (escapes) plain += chars[++at];
        else if (quote == 0 && (c == '"' || (c == '\'' && !windows))) quote = c;
        else if (c == quote) quote = 0;
        else plain += c;
    }
    return {plain, word.origin()};
}

} // namespace

void split_list_into(Texts& entries, const Text& list, Empties empties) {
    const std::string& chars = list.str();
    if (chars.empty()) return;
    std::size_t begin = 0;
    bool escaped = false;
    const auto add = [&](std::size_t end) {
        if (end > begin || empties == Empties::keep) entries.push_back(list.substr(begin, end - begin));
        if (escaped) entries.back() = unescape_separators(entries.back());
        begin = end + 1;
        escaped = false;
    };
    int brackets = 0;
    static constexpr CharacterSet ordinary([](char c) { return c != ';' && c != '\\' && c != '[' && c != ']'; });
    for (std::size_t at = 0; (at = ordinary.skip_many(chars, at)) < chars.size(); ++at) {
        const char c = chars[at];
        if (c == '\\' && chars[at + 1] == ';') {
            escaped = true;
            ++at;
        } else if (c == '[' || c == ']') {
            brackets += c == '[' ? 1 : -1;
        } else if (c == ';' && brackets == 0) {
            add(at);
        }
    }
    add(chars.size());
}

Texts split_list(const Text& list, Empties empties) {
    Texts entries;
    split_list_into(entries, list, empties);
    return entries;
}

bool is_plain_list(std::string_view list) {
    const auto has = [&](char part) { return list.find(part) != std::string_view::npos; };
    return !list.empty() && list.front() != ';' && list.back() != ';' && !has('\\') && !has('[') && !has(']') &&
           !contains(list, ";;");
}

Text join_list(std::span<const Text> entries, std::string_view separator) { return Text::join(entries, separator); }

void append_entry(Text& list, const Text& entry) {
    if (!list.empty()) list.append(";", entry.origin_at(0));
    list += entry;
}

Texts split_raw_words(const Text& line, std::string_view separators) {
    Texts words;
    for (std::size_t at = 0; (at = line.str().find_first_not_of(separators, at)) != std::string::npos;) {
        const std::size_t end = end_of_word(line.str(), at, separators);
        words.push_back(line.substr(at, end - at));
        at = end;
    }
    return words;
}

std::size_t end_of_common_words(std::string_view one, std::string_view other) {
    const auto common = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    std::size_t end = 0;
    for (std::size_t at = 0; (at = one.find_first_not_of(blanks, at)) < common;) {
        at = end_of_word(one, at, blanks);
        if (at < common) end = at;
    }
    return end;
}

Texts split_command_line(const Text& line, bool windows, std::string_view separators) {
    Texts words;
    for (const Text& word : split_raw_words(line, separators)) {
        const Text possible = word.known() ? Text() : inside_possible_entry(word);
        if (possible.empty()) words.push_back(unquote(word, windows));
        for (const Text& inner : split_raw_words(possible, separators))
            words.push_back(possible_entry(unquote(inner, windows), unknown_cause(word.str())));
    }
    return words;
}

} // namespace cudagen::cmake
