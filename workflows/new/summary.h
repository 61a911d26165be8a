#pragma once

#include "workflows/new/new_project.h"

/// What `new` tells the user. All of it is safe to print.
namespace cudagen {

/// What was chosen and why as a table, then the notes.
std::string explanation_text(const generator::Explanation& explanation);

/// The choices, and then the next commands; for a dry run, the files instead.
std::string new_project_summary(const NewJob& job, const NewPlan& plan, bool dry_run, bool windows);

std::string template_list();

} // namespace cudagen
