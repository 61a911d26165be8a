#pragma once

#include "linter/context.h"

namespace cudagen {

/// Every distinct set of options that nvcc certainly gets: for CUDA files, for C++ files that it hands to the host
/// compiler, and for the links and other steps that it runs. Those stand with their target's first source.
std::vector<TargetSource> nvcc_commands(const RuleContext& context);

} // namespace cudagen
