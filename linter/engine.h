#pragma once

#include "linter/context.h"

namespace cudagen {

struct UncheckedProject {
    std::string project;
    std::string reason;
};

/// Points into the workspace and the FileCache that it was made from.
struct LintResult {
    /// Sorted by file, place and rule.
    std::vector<Finding> findings;
    std::vector<UncheckedProject> unchecked;
    /// The workspace's, and the toolkits that were assumed.
    std::vector<std::string> notices;
    /// How many were asked for, and how many of those have to do with CUDA.
    std::size_t projects = 0;
    std::size_t cuda_projects = 0;
};

std::vector<const Rule*> default_rules();

LintResult lint(const Workspace& workspace, const LintOptions& options);

} // namespace cudagen
