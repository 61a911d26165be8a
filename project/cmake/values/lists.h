#pragma once

#include "project/text.h"

#include <span>
#include <vector>

namespace cudagen::cmake {

using Texts = std::vector<Text>;

enum class Empties { drop, keep };

/// Splits at each `;` that is neither escaped nor inside square brackets. An empty text has no entries.
Texts split_list(const Text& list, Empties empties = Empties::drop);
void split_list_into(Texts& entries, const Text& list, Empties empties = Empties::drop);
/// Whether splitting the list and joining it again gives the same characters, whatever is added after a `;`.
bool is_plain_list(std::string_view list);
Text join_list(std::span<const Text> entries, std::string_view separator = ";");
void append_entry(Text& list, const Text& entry);

inline constexpr std::string_view blanks = " \t\r\n";

/// The words of a command line, as they are written. Quotes and possible entries are not cut.
/// The separators may be blanks and `;`.
Texts split_raw_words(const Text& line, std::string_view separators = blanks);
/// The same, with quotes and escapes resolved as a POSIX shell or a Windows program does it.
Texts split_command_line(const Text& line, bool windows, std::string_view separators = blanks);

/// The offset after the last word of the start that two command lines share.
std::size_t end_of_common_words(std::string_view one, std::string_view other);

} // namespace cudagen::cmake
