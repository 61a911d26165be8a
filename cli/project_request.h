#pragma once

#include "cli/project_arguments.h"
#include "linter/settings/settings.h"

namespace cudagen {

/// The command line laid over the cudagen.toml that governs a path.
struct ProjectRequest {
    Settings settings;
    ReadOptions read_options;
    std::vector<WantedGpu> gpus;
};

/// `path` is absolute; `gpus` is the value of `--arch`, and may be empty.
ProjectRequest resolve_request(const std::string& path, const ProjectArguments& arguments, const std::string& gpus);

} // namespace cudagen
