#include "linter/analysis/build/solution_coverage.h"

namespace cudagen {

SolutionCoverage solution_coverage(const RuleContext& context) {
    SolutionCoverage coverage = SolutionCoverage::no_solution;
    for (const Solution& solution : context.workspace.solutions) {
        for (const SolutionConfiguration& configuration : solution.configurations) {
            for (const SolutionMapping& mapping : configuration.mappings) {
                if (mapping.builds && mapping.configuration == &context.configuration) return SolutionCoverage::built;
                if (mapping.project == &context.project) coverage = SolutionCoverage::left_out;
            }
        }
    }
    return coverage;
}

} // namespace cudagen
