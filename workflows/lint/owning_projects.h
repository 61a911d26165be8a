#pragma once

#include "project/read_options.h"
#include "support/file_cache.h"

namespace cudagen {

/// A C, C++ or CUDA source or header.
bool is_code_file(std::string_view path);

/// Replaces each file that is only part of a project by the projects that it belongs to, which are looked for in
/// its folder and those above. A source that none lists stays; any other such file is dropped.
std::vector<std::string> with_owning_projects(const std::vector<std::string>& inputs, ReadOptions options,
                                              FileCache& files);

} // namespace cudagen
