#pragma once

#include "model/model.h"
#include "model/read_options.h"
#include "support/files/file_cache.h"

#include <set>

namespace cudagen::make {

struct ReadMakefile {
    std::unique_ptr<Project> project;
    bool uses_cuda = false;
    /// Nothing for a broken Makefile that has no sign of CUDA.
    std::optional<ReadFailure> failure;
    /// The Makefiles that it starts make on, itself included.
    std::set<std::string> started;
    std::vector<std::string> notices;
};

ReadMakefile read_project(const std::string& path, const ReadOptions& options, FileCache& files);

} // namespace cudagen::make
