#pragma once

#include "linter/reports/text_report.h"
#include "machine/survey.h"
#include "support/text/json.h"
#include "workflows/lint/lint_job.h"

namespace cudagen::doctor {

struct Problem {
    /// A stable name, such as "driver-too-old".
    std::string id;
    Severity severity = Severity::error;
    std::string message;
    /// The command or step that repairs it.
    std::string help;
};

using Problems = std::vector<Problem>;

/// Judges the parts together, the gravest problem first. What is wrong only with a toolkit that is neither the
/// default nor named by the workspace is a note. `workspace` may be null.
Problems find_problems(const Host& host, const Survey& survey, const Workspace* workspace);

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

/// Safe to print on a terminal.
std::string report_text(const Diagnosis& diagnosis, const Host& host, const TextStyle& style);
Json report_json(const Diagnosis& diagnosis, std::string_view folder);

} // namespace cudagen::doctor
