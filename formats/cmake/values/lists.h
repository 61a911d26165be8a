#pragma once

#include "model/commands/words.h"

#include <span>
#include <vector>

namespace cudagen::cmake {

using Texts = std::vector<Text>;
inline Texts copy_of(std::span<const Text> texts) { return {texts.begin(), texts.end()}; }

enum class Empties { drop, keep };

/// Splits at each `;` that is neither escaped nor inside square brackets. An empty text has no entries.
Texts split_list(const Text& list, Empties empties = Empties::drop);
void split_list_into(Texts& entries, const Text& list, Empties empties = Empties::drop);
/// Whether splitting the list and joining it again gives the same characters, whatever is added after a `;`.
bool is_plain_list(std::string_view list);
inline Text join_list(std::span<const Text> entries, std::string_view glue = ";") { return Text::join(entries, glue); }
void append_entry(Text& list, const Text& entry);

constexpr Quoting quoting_on(bool windows) { return windows ? Quoting::windows : Quoting::any_backslash; }

/// `part` must be a view into the characters of `text`.
inline Text part_of(const Text& text, std::string_view part) {
    return text.substr(static_cast<std::size_t>(part.data() - text.str().data()), part.size());
}

} // namespace cudagen::cmake
