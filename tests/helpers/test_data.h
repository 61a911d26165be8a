#pragma once

#include <string>
#include <string_view>

namespace cudagen::testing {

/// The absolute form of a path from the repository's root.
std::string repository_path(std::string_view path);

} // namespace cudagen::testing
