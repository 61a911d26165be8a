#pragma once

#include "project/model.h"
#include "project/read_options.h"
#include "support/file_cache.h"

namespace cudagen::solution {

/// Adds Visual Studio projects and solutions to the workspace, with the projects that they refer to.
void read_projects(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                   Workspace& workspace);

} // namespace cudagen::solution
