#pragma once

#include "support/text/version.h"

#include <string>
#include <string_view>
#include <vector>

/// Compilers quote and punctuate as the display language does. These functions take that difference away.
namespace cudagen::logs {

/// Every kind of quotation mark becomes ', and wide colons and spaces become plain ones.
std::string with_plain_marks(std::string_view text);
/// The spelling of patterns: plain marks, lower case, forward slashes and single spaces.
std::string folded(std::string_view text);
/// What stands in quotation marks, in order.
std::vector<std::string> quoted_parts(std::string_view text);
/// The first of those; empty if there is none.
std::string first_quoted(std::string_view text);

/// Whether the text has one of the alternatives, which "|" separates.
bool has_any(std::string_view text, std::string_view alternatives);
/// Where the earliest of them starts; npos if none does.
std::size_t find_any(std::string_view text, std::string_view alternatives);
bool starts_with_any(std::string_view text, std::string_view alternatives);
bool equals_any(std::string_view text, std::string_view alternatives);

/// What follows the first `lead`; empty if it is absent.
std::string_view text_after(std::string_view text, std::string_view lead);
/// In a folded text, the "12.4" that follows one of the leads, which "|" separates.
std::optional<Version> version_after(std::string_view text, std::string_view leads);
/// The letters, digits and underscores at the start.
std::string_view leading_word(std::string_view text);
/// The last element of a path with either slash.
std::string_view last_element(std::string_view path);

} // namespace cudagen::logs
