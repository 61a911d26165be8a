#pragma once

#include <string_view>

namespace cudagen::logs {

/// The header to include for a name of the C or C++ library, Thrust or the toolkit; empty for any other. `space` is
/// "std", "thrust", or empty for a global name.
std::string_view header_declaring(std::string_view space, std::string_view name);

} // namespace cudagen::logs
