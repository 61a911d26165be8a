#pragma once

#include "workflows/doctor/problems.h"
#include "workflows/lint/lint_job.h"

namespace cudagen::doctor {

struct Diagnosis {
    Survey survey;
    Problems problems;
    /// What `lint` finds in the project, given this machine's toolkits and GPUs.
    std::vector<Finding> findings;
    /// They own what the findings point into.
    std::vector<LintRun> runs;

    /// Of problems and findings together.
    [[nodiscard]] std::size_t count(Severity severity) const;
};

/// Judges the machine, and with it the project of the job if there is one.
Diagnosis diagnose(const Host& host, std::optional<LintJob> job);

} // namespace cudagen::doctor
