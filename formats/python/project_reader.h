#pragma once

#include "model/build_system.h"

namespace cudagen::python {

/// Null for a script that builds no CUDA extension with PyTorch. Throws an InputError for one that Python would refuse.
std::unique_ptr<Project> read_script(const SourceFile& file, const ReadOptions& options, FileCache& files,
                                     std::vector<std::string>& notices);

} // namespace cudagen::python
