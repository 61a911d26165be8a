#include "formats/make/language/words.h"

#include "formats/make/syntax/scanning.h"
#include "model/evaluation/merge.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::make {
namespace {

std::string_view known_start(std::string_view text) { return text.substr(0, text.find(marker_open)); }
std::string_view known_end(std::string_view text) { return text.substr(text.rfind(marker_close) + 1); }

/// Whether the known starts and ends of two texts allow them to be the same.
bool ends_agree(std::string_view start, std::string_view end, std::string_view word) {
    const std::string_view its_start = known_start(word);
    const std::string_view its_end = known_end(word);
    if (is_known(word)) return word.starts_with(start) && word.ends_with(end);
    return (start.starts_with(its_start) || its_start.starts_with(start)) &&
           (end.ends_with(its_end) || its_end.ends_with(end));
}

/// One of two names or numbers. It may become part of a longer word, so two possible words would not do.
Text one_of_two(const Text& one, const Text& other, std::string_view cause) {
    Text merged = Text::unknown(cause, other.origin());
    const Text name = file_part(one);
    if (name.known() && name.str() == file_part(other).str()) merged.append("/", name.origin()) += name;
    return merged;
}

} // namespace

Words words_of(const Text& list) {
    const std::string_view chars = list.str();
    Words words;
    for (std::size_t at = 0; (at = chars.find_first_not_of(blanks, at)) != nowhere;) {
        const std::size_t end = std::min(chars.find_first_of(blanks, at), chars.size());
        words.push_back(list.substr(at, end - at));
        at = end;
    }
    return words;
}

Text list_of(Words words) {
    std::erase_if(words, [](const Text& word) { return word.empty(); });
    return Text::join(words, " ");
}

Text map_words(const Text& list, const std::function<Text(const Text&)>& change) {
    Words words = words_of(list);
    for (Text& word : words) {
        const Text possible = word.known() ? Text() : inside_possible_entry(word);
        word = possible.empty() ? change(word) : possible_words(change(possible), unknown_cause(word.str()));
    }
    return list_of(std::move(words));
}

Text possible_words(const Text& list, std::string_view cause) {
    Words words = words_of(list);
    for (Text& word : words)
        word = possible_entry(word, cause);
    return list_of(std::move(words));
}

Text merge_words(const Text& one, const Text& other, std::string_view cause) {
    if (one.str() == other.str()) return one;
    const Words first = words_of(one);
    const Words second = words_of(other);
    const auto is_one_name = [](const Words& words) { return words.size() == 1 && words[0].str().front() != '-'; };
    if (is_one_name(first) && is_one_name(second) && first[0].str() != second[0].str())
        return one_of_two(first[0], second[0], cause);
    return merge_sequences(first, second, " ", cause);
}

Truth is_blank(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == marker_open) at = end_of_marker(text, at) - 1;
        else if (!is_space(text[at])) return Truth::no;
    }
    return is_known(text) ? Truth::yes : Truth::unknown;
}

Truth are_equal(std::string_view one, std::string_view other) {
    if (is_known(one)) std::swap(one, other);
    if (is_known(one)) return truth(one == other);
    if (other.empty() && is_blank(one) == Truth::no) return Truth::no;
    // The blanks around a possible word come and go with it.
    return ends_agree(trim(known_start(one)), trim(known_end(one)), trim(other)) ? Truth::unknown : Truth::no;
}

Text substitute(const Text& text, std::string_view from, const Text& to) {
    if (from.empty()) return Text(text) += to;
    const std::string_view chars = text.str();
    if (!contains(chars, from)) return text;
    Text result;
    std::size_t copied = 0;
    for (std::size_t at = 0; at < chars.size();) {
        if (chars.substr(at).starts_with(from)) {
            (result += text.substr(copied, at - copied)) += to;
            copied = at += from.size();
        } else if (chars[at] == marker_open) {
            const Text marker = text.substr(at, end_of_marker(chars, at) - at);
            const Text possible = inside_possible_entry(marker);
            result += text.substr(copied, at - copied);
            result +=
                possible.empty() ? marker : possible_words(substitute(possible, from, to), unknown_cause(marker.str()));
            copied = at += marker.size();
        } else {
            ++at;
        }
    }
    return result += text.substr(copied);
}

Text substitute_pattern(const Text& from, const Text& to, const Text& list) {
    const Pattern pattern(from);
    const Pattern replacement(to);
    return map_words(list, [&](const Text& word) {
        if (pattern.fits(word.str())) return pattern.has_percent() ? replacement.with_stem(pattern.stem_of(word)) : to;
        if (pattern.matches(word.str()) == Truth::no) return word;
        return Text::unknown(unknown_cause(word.str() + from.str()), word.origin());
    });
}

Text folder_part(const Text& path) {
    const std::size_t slash = path.str().rfind('/');
    if (slash != nowhere) return path.substr(0, slash + 1);
    return path.known() ? Text("./", path.origin()) : Text(path).append("/../", path.origin());
}

Text file_part(const Text& path) { return path.substr(path.str().rfind('/') + 1); }

Pattern::Pattern(const Text& text) : before_(text) {
    const std::string_view chars = text.str();
    std::size_t percent = chars.find('%');
    while (percent != nowhere && percent > 0 && chars[percent - 1] == '\\')
        percent = chars.find('%', percent + 1);
    has_percent_ = percent != nowhere;
    if (has_percent_) after_ = text.substr(percent + 1);
    before_ = substitute(text.substr(0, percent), "\\%", Text("%", text.origin()));
}

bool Pattern::fits(std::string_view word) const {
    if (!has_percent_) return word == before_.str();
    return word.size() >= before_.size() + after_.size() && word.starts_with(before_.str()) &&
           word.ends_with(after_.str());
}

Truth Pattern::matches(std::string_view word) const {
    if (!has_percent_) return are_equal(before_.str(), word);
    if (fits(word)) return Truth::yes;
    if (before_.known() && after_.known() && is_known(word)) return Truth::no;
    return ends_agree(known_start(before_.str()), known_end(after_.str()), word) ? Truth::unknown : Truth::no;
}

Text Pattern::stem_of(const Text& word) const {
    return has_percent_ ? word.substr(before_.size(), word.size() - before_.size() - after_.size()) : Text();
}

Text Pattern::with_stem(const Text& stem) const { return has_percent_ ? (Text(before_) += stem) += after_ : before_; }

} // namespace cudagen::make
