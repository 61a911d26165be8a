#pragma once

#include "formats/cmake/values/lists.h"
#include "model/truth.h"
#include "model/values.h"

#include <functional>

/// Values that are known only in part.
namespace cudagen::cmake {

/// A list entry, taken out of its marker if it is only possible.
struct Item {
    Text text;
    /// Why it may be absent; empty if it is certainly there.
    std::string doubt;

    [[nodiscard]] bool certain() const { return doubt.empty(); }
    [[nodiscard]] Truth presence() const { return certain() ? Truth::yes : Truth::unknown; }
    [[nodiscard]] Entry entry() const { return {text.str(), text.origin(), certain()}; }
    [[nodiscard]] Item substr(std::size_t begin) const { return {text.substr(begin), doubt}; }
    /// The entry as it stands in a list.
    [[nodiscard]] Text marked() const { return certain() ? text : possible_entry(text, doubt); }
};

Item item_of(const Text& entry);
/// The entries of a list that are not empty.
std::vector<Item> items_of(const Text& list);

/// Makes each entry of a list a possible one.
Text possible_entries(const Text& list, std::string_view cause);

/// The value after a branch that may or may not be taken. Unlike merge_branches(), it keeps the order and the
/// repetitions that flags such as `-gencode` depend on, and never turns a single value into a list, which would
/// shift the arguments of every command that it is passed to.
Text merge_values(const Text& one, const Text& other, std::string_view cause);

/// Applies `change` to each known stretch of a text, and inside each possible entry.
Text change_known_parts(const Text& text, const std::function<Text(const Text&)>& change);

/// An unknown value with the same cause as `source`.
Text unknown_like(const Text& source);

} // namespace cudagen::cmake
