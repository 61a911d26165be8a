#pragma once

#include "linter/context.h"
#include "toolkit/nvcc_options.h"

namespace cudagen {

/// Every distinct set of options that nvcc certainly gets: for CUDA files, for C++ files that it hands to the host
/// compiler, and for the links and other steps that it runs. Those stand with their target's first source.
std::vector<TargetSource> nvcc_commands(const RuleContext& context);

/// The options' places are those of the list's entries, and their values are views into these.
std::vector<NvccOption> nvcc_options_in(const List& arguments);

} // namespace cudagen
