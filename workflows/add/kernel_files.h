#pragma once

#include "workflows/add/add_job.h"
#include "workflows/add/project_draft.h"

namespace cudagen {

/// The absolute paths of the files that the target has to list: each .cu, and the header of each new one.
/// Creates in the draft a starter kernel for each that does not exist, and notes how to call it.
std::vector<std::string> prepare_kernel_files(const AddJob& job, const Target& target, ProjectDraft& draft,
                                              generator::Explanation& explanation);

} // namespace cudagen
