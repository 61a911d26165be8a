#pragma once

#include "linter/context.h"

namespace cudagen {

enum class SolutionCoverage {
    built,
    /// A solution holds the project, and none builds this configuration, which may well be dead.
    left_out,
    no_solution,
};

SolutionCoverage solution_coverage(const RuleContext& context);

} // namespace cudagen
