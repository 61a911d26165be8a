#pragma once

#include "generator/description.h"
#include "model/model.h"
#include "support/files/file_cache.h"

namespace cudagen::generator {

struct Conversion {
    /// CMakeLists.txt, and one for each project folder below it.
    std::vector<GeneratedFile> files;
    std::vector<std::string> targets;
    /// What did not come across, each as "project: what".
    std::vector<std::string> left_behind;
};

/// Writes the projects of a workspace as a CMake project that will lie in `folder`.
/// Throws an Error if none of them can become a target.
Conversion convert_to_cmake(const Workspace& workspace, const std::string& name, const std::string& folder,
                            FileCache& files);

} // namespace cudagen::generator
