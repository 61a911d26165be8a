#pragma once

#include "workflows/fix/fixer.h"
#include "workflows/lint/lint_job.h"
#include "workflows/logs/log_causes.h"

namespace cudagen {

/// A log that was read beside its project.
struct LogInProject {
    LogReading reading;
    /// Has the rules of the causes, even those that the project has switched off.
    LintJob job;
    LintRun run;
};

/// The project tells what the log does not: the toolkit, the build system and the target of a file. It is judged with
/// the log's toolkit unless the job names one.
LogInProject read_log_in_project(ParsedLog log, LintJob job, Session& session);

/// The findings of the cause's first rule that has any; only those of the project that the log names, if it does.
std::vector<Finding> findings_behind(const LogCause& cause, const std::vector<Finding>& all);

/// What became of one cause.
struct CauseRepair {
    std::string_view id;
    /// Why it was not repaired; empty if it was.
    std::string obstacle;
};

/// Repairs the causes of errors in the session: through the fix of the rule that finds one in the project, or else
/// through the cause's own change.
std::vector<CauseRepair> repair_causes(const LogInProject& log, const FixOptions& options, Session& session);

} // namespace cudagen
