#pragma once

#include "workflows/lint/lint_job.h"
#include "workflows/logs/log_causes.h"

namespace cudagen {

/// Lints the project with the rules of the log's causes, even those that it has switched off, and with the
/// toolkit that the log shows unless the job names one.
LintRun lint_for_log(LintJob job, const LogReading& reading, const FileSystem& files);

} // namespace cudagen
