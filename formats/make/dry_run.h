#pragma once

#include "formats/make/facts.h"
#include "formats/make/language/process.h"

namespace cudagen::make {

/// What make and the makes that it starts would do.
struct DryRun {
    /// With what the Makefiles have asked of it.
    std::unique_ptr<Machine> machine;
    Facts facts;
    std::vector<Unchecked> unchecked;
    /// The absolute paths of the targets that have a recipe.
    std::set<std::string> made;
    /// The Makefiles that make was started on.
    std::set<std::string> makefiles;
    /// Some command other than a compiler may write files that no rule names.
    bool has_side_effects = false;
    /// The default goal runs nvcc.
    bool builds_cuda_by_default = false;
    /// The object file that is the default goal, where `all` was made too.
    std::string object_as_goal;
};

/// Makes the default goal and then every other target. The steps of the others are not certain to run, unless the
/// default goal has no CUDA. Throws an InputError where make would refuse the files.
DryRun dry_run(std::unique_ptr<Machine> machine, const Invocation& invocation);

} // namespace cudagen::make
