#pragma once

#include "project/model.h"
#include "project/read_options.h"
#include "support/file_cache.h"

namespace cudagen::source {

/// Adds a project for each source that was named without one.
void read_lone_files(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                     Workspace& workspace);

/// Reads the sources of every configuration that has to do with CUDA, and fills in what they tell.
void read_sources(const ReadOptions& options, FileCache& files, Workspace& workspace);

} // namespace cudagen::source
