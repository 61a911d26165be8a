#pragma once

#include "project/model.h"
#include "project/read_options.h"
#include "support/file_cache.h"

namespace cudagen {

/// Reads projects, solutions, lone sources and folders, given as absolute normalized paths. A project that cannot
/// be read becomes a ReadFailure. Throws an Error if a path does not exist, if no project is found, or if no
/// project has the configuration asked for.
Workspace read_workspace(const std::vector<std::string>& inputs, const ReadOptions& options, FileCache& files);

} // namespace cudagen
