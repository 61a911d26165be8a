#include "formats/cmake/values/partial.h"

#include "model/evaluation/merge.h"

#include <algorithm>
#include <optional>

namespace cudagen::cmake {
namespace {

/// The usual merge, of a list with what it was before a branch added to it. It need not take the list apart.
std::optional<Text> merge_appended(const Text& one, const Text& other, std::string_view cause) {
    const Text& longer = one.size() > other.size() ? one : other;
    const Text& shorter = one.size() > other.size() ? other : one;
    const std::size_t end = shorter.size();
    if (!longer.str().starts_with(shorter.str()) || longer.str()[end] != ';' || !is_plain_list(longer.str()))
        return std::nullopt;
    Text merged = one.substr(0, end);
    append_entry(merged, possible_entries(longer.substr(end + 1), cause));
    return merged;
}

/// The offset after the last word of the start that two command lines share.
std::size_t end_of_common_words(std::string_view one, std::string_view other) {
    const auto common = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    std::size_t end = 0;
    for (std::size_t at = 0; (at = one.find_first_not_of(blanks, at)) < common;) {
        at = end_of_word(one, at, blanks);
        if (at < common) end = at;
    }
    return end;
}

/// A loop may add to a long text in each round, so the start that both share counts as one word.
Texts words_after(const Text& text, std::size_t common) {
    Texts words = split_raw_words(text.substr(common));
    if (common > 0) words.insert(words.begin(), text.substr(0, common));
    return words;
}

} // namespace

Item item_of(const Text& entry) {
    if (entry.known()) return {entry, {}};
    std::string cause = unknown_cause(entry.str());
    if (cause.empty()) cause = "an unknown value";
    // A generator expression inside a possible entry may have come to nothing.
    if (entry.str() == possible_entry({}, cause).str()) return {{}, cause};
    const Text inside = inside_possible_entry(entry);
    return {inside.empty() ? entry : inside, cause};
}

std::vector<Item> items_of(const Text& list) {
    std::vector<Item> items;
    for (Text& entry : split_list(list)) {
        Item item = entry.known() ? Item{std::move(entry), {}} : item_of(entry);
        if (!item.text.empty()) items.push_back(std::move(item));
    }
    return items;
}

Text possible_entries(const Text& list, std::string_view cause) {
    Text marked;
    for (const Text& entry : split_list(list))
        append_entry(marked, possible_entry(entry, cause));
    return marked;
}

Text merge_values(const Text& one, const Text& other, std::string_view cause) {
    if (one.str() == other.str()) return one;
    if (auto merged = merge_appended(one, other, cause)) return std::move(*merged);
    const Texts a = split_list(one);
    const Texts b = split_list(other);
    if (a.size() != 1 || b.size() != 1) return merge_sequences(a, b, ";", cause);
    const std::size_t common = end_of_common_words(one.str(), other.str());
    const Texts words_a = words_after(one, common);
    const Texts words_b = words_after(other, common);
    if (common > 0 || words_a.size() != 1 || words_b.size() != 1) return merge_sequences(words_a, words_b, " ", cause);
    if (item_of(one).text.str() == item_of(other).text.str()) return one.known() ? other : one;
    return Text::unknown(cause, one.origin());
}

Text change_known_parts(const Text& text, const std::function<Text(const Text&)>& change) {
    if (text.known()) return change(text);
    Text changed;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t open = std::min(text.str().find(marker_open, at), text.size());
        const std::size_t end = std::min(text.str().find(marker_close, open), text.size() - 1) + 1;
        if (open > at) changed += change(text.substr(at, open - at));
        if (open < text.size()) {
            const Item item = item_of(text.substr(open, end - open));
            changed += item.text.known() ? possible_entries(change(item.text), item.doubt) : item.text;
        }
        at = end;
    }
    return changed;
}

Text unknown_like(const Text& source) { return Text::unknown(unknown_cause(source.str()), source.origin()); }

} // namespace cudagen::cmake
