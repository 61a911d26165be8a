#pragma once

#include "cli/command.h"
#include "workflows/lint/lint_job.h"
#include "workflows/session/project_request.h"

namespace cudagen {

/// `--toolkit`, `--torch`, `--configuration`, `--preset` and `-D`.
void add_project_options(Command& command, ProjectChoices& project);
void add_project_options_but_toolkit(Command& command, ProjectChoices& project);
/// `--preset` and `-D`.
void add_variable_options(Command& command, ProjectChoices& project);

/// For commands that work with or without a project: nothing for an empty path.
std::optional<LintJob> optional_lint_job(const std::string& path, const ProjectChoices& arguments);

} // namespace cudagen
