#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

/// Searches that return a pointer, null where there is no match, and the range algorithms that C++20 lacks.
/// A projection or function may also be a pointer to a member.
namespace cudagen {

template <class Range, class Value, class Projection = std::identity>
bool has_item(const Range& items, const Value& value, Projection key = {}) {
    return std::ranges::any_of(items, [&](const auto& item) { return std::invoke(key, item) == value; });
}

template <class Range, class Predicate> auto* first_where(Range& items, Predicate matches) {
    const auto found = std::ranges::find_if(items, std::move(matches));
    return found == std::ranges::end(items) ? nullptr : &*found;
}

template <class Range, class Value, class Projection>
auto* first_with(Range& items, const Value& value, Projection key) {
    return first_where(items, [&](const auto& item) { return std::invoke(key, item) == value; });
}

template <class Map, class Key> auto* value_at(Map& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

template <class Container, class Range> void append_all(Container& to, const Range& items) {
    to.insert(to.end(), std::ranges::begin(items), std::ranges::end(items));
}

template <class Range, class Function> auto transformed(const Range& items, Function function) {
    std::vector<std::remove_cvref_t<std::invoke_result_t<Function&, std::ranges::range_reference_t<const Range>>>> all;
    all.reserve(std::ranges::size(items));
    for (const auto& item : items)
        all.push_back(std::invoke(function, item));
    return all;
}

template <class Range, class Predicate> auto filtered(const Range& items, Predicate keep) {
    std::vector<std::ranges::range_value_t<Range>> kept;
    std::ranges::copy_if(items, std::back_inserter(kept), keep);
    return kept;
}

template <class T> void sort_unique(std::vector<T>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace cudagen
