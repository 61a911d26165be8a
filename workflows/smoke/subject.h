#pragma once

#include "workflows/smoke/smoke.h"

namespace cudagen::smoke {

/// Picks a CUDA source from this system's build system, 64-bit and optimised if there is a choice. Among those it
/// prefers one that a GPU could not run, so that one good target does not hide a bad one.
/// Throws an Error if nothing in the workspace compiles CUDA.
Subject choose_subject(const Workspace& workspace, bool windows, const std::vector<Gpu>& gpus);

/// The smoke test that `cudagen new` put in the same build as the subject; nothing if there is none.
std::optional<Subject> find_generated_test(const Workspace& workspace, const Subject& subject);

/// How many other CUDA targets of the workspace have the subject's build system and configuration.
std::size_t count_other_targets(const Workspace& workspace, const Subject& subject);

} // namespace cudagen::smoke
