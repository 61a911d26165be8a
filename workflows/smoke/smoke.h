#pragma once

#include "workflows/lint/lint_job.h"
#include "workflows/smoke/smoke_options.h"
#include "workflows/smoke/smoke_result.h"

namespace cudagen::smoke {

struct Run {
    Result result;
    /// The lint errors of the project.
    std::vector<Finding> findings;
    /// Owns what the result and the findings point into.
    std::optional<LintRun> project;
};

/// Builds the smoke test in a scratch folder, with the settings of the job's project if there is one, and runs it.
/// Throws an Error if it cannot be tried at all.
Run run_smoke_test(const Host& host, const Options& options, std::optional<LintJob> job);

} // namespace cudagen::smoke
