#pragma once

#include "linter/context.h"

namespace cudagen {

/// Removes the findings that a comment in their file suppresses, and adds one of unused-suppression, if that rule
/// is to run, for each comment that suppresses nothing. `findings` is sorted by file and place, and stays so.
///
/// `cudagen: ignore[RULES]` covers the line that it ends, or else the element, command or statement after it.
/// `cudagen: ignore-file[RULES]` covers the whole file.
void apply_suppressions(const Workspace& workspace, const LintOptions& options, std::vector<Finding>& findings);

} // namespace cudagen
