#pragma once

#include "toolkit/toolkits.h"

#include <span>
#include <string>
#include <string_view>

namespace cudagen {

/// A Visual C++ platform toolset. Its _MSC_VER depends on the update that is installed.
struct Toolset {
    std::string_view name;
    int year = 0;
    /// The major version of the Visual Studio that brought it.
    int visual_studio = 0;
    int min_msvc = 0;
    int max_msvc = 0;
};

/// Oldest first.
std::span<const Toolset> toolsets();
/// Ignores case and an `_xp` ending. Null for other compilers and for toolsets newer than the table.
const Toolset* find_toolset(std::string_view name);
const Toolset* toolset_of_year(int year);
const Toolset* toolset_of_msvc(int msvc);

enum class Fit { yes, depends_on_update, no };

/// Both checks that stand between a toolkit and MSVC: CUDA's own, and the STL's (STL1002).
Fit toolset_fit(const Toolkit& toolkit, const Toolset& toolset);
bool toolkit_accepts_msvc(const Toolkit& toolkit, int msvc);
/// The oldest toolkit that the STL of this _MSC_VER accepts.
Version oldest_toolkit_for_stl(int msvc);
/// The newest toolset that fits whatever its update. Every toolkit has one.
const Toolset& newest_toolset_for(const Toolkit& toolkit);
/// The toolkit to assume for a project that names none.
const Toolkit& newest_toolkit_for(const Toolset* toolset);

/// Whether the toolkit accepts "gcc" or "clang" of that version.
bool toolkit_accepts_compiler(const Toolkit& toolkit, std::string_view family, Version version);

} // namespace cudagen
