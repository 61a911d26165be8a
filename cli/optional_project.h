#pragma once

#include "cli/project_arguments.h"
#include "workflows/lint/lint_job.h"

namespace cudagen {

/// For commands that work with or without a project: nothing for an empty path.
std::optional<LintJob> optional_lint_job(const std::string& path, const ProjectArguments& arguments);

} // namespace cudagen
