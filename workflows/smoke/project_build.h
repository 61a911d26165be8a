#pragma once

#include "workflows/smoke/smoke.h"

namespace cudagen::smoke {

/// The calls of CMake or MSBuild that build the subject's project, with the programs going under `scratch`.
/// Throws an Error if that build system cannot run here.
std::vector<Invocation> plan_project_build(const Host& host, const Workspace& workspace, const ReadOptions& reading,
                                           const Options& options, const Build& build, const std::string& scratch);

/// The host compiler that the project's build system would take from the environment; empty if none.
std::string host_compiler_from_environment(const Host& host, const Project& project);

} // namespace cudagen::smoke
