#pragma once

#include "model/text.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// How MSBuild writes values.
namespace cudagen::msbuild {

/// Values stay escaped (`%3B` for a `;` that separates nothing) until they are handed to a tool.
std::string escape(std::string_view text);
/// Bad hexadecimal digits stay as they are.
std::string unescape(std::string_view text);
Text unescape(const Text& text);

/// The `)` that closes the `(` at `open`, passing over quoted text; npos if there is none.
std::size_t find_closing_parenthesis(std::string_view text, std::size_t open);

inline bool ends_in_slash(std::string_view path) { return path.ends_with('/') || path.ends_with('\\'); }

/// A decimal number with an optional sign and point, or a hexadecimal one after `0x`.
std::optional<double> parse_number(std::string_view text);
/// One to four numbers between dots.
std::optional<std::vector<int>> parse_dotted(std::string_view text);
/// true, on and yes or their opposites, each also after `!`.
std::optional<bool> parse_boolean(std::string_view text);

} // namespace cudagen::msbuild
