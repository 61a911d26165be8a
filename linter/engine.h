#pragma once

#include "linter/context.h"

#include <stop_token>

namespace cudagen {

struct UncheckedProject {
    /// Or the source, build file or folder that was left out.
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
    /// The .cu files under the paths that were given, and how many of those the rules have judged.
    struct {
        std::size_t found = 0;
        std::size_t checked = 0;
    } sources;
    /// Oldest first, where several were asked for; otherwise empty.
    std::vector<Version> toolkits;

    [[nodiscard]] bool is_complete() const { return unchecked.empty() && sources.checked == sources.found; }
};

/// Takes the same fault, as another configuration or project shows it, into `kept`.
void merge_finding(Finding& kept, Finding& other);
/// Adds those that are not there yet, and keeps the order.
void add_findings(std::vector<Finding>& findings, std::vector<Finding> more);

/// Throws Cancelled once `stop` has been asked to. `parts` are the sheets and scripts that no project outside the
/// workspace uses, so that a suppression in one of them is known to be unused if it matches nothing here.
LintResult lint(const Workspace& workspace, const LintOptions& options, const std::stop_token& stop = {},
                std::span<const SourceFile* const> parts = {});

} // namespace cudagen
