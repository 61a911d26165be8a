#pragma once

#include "workflows/smoke/smoke_options.h"
#include "workflows/smoke/smoke_result.h"

namespace cudagen::smoke {

/// Sets `build.architectures` to those of the options, else of the subject, else of the GPUs, else to the
/// toolkit's default, and adds a note for each that it has to change.
void choose_architectures(const Options& options, const std::vector<Gpu>& gpus, Build& build);

} // namespace cudagen::smoke
