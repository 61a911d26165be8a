#pragma once

#include "linter/engine.h"
#include "linter/settings/baseline.h"
#include "linter/settings/settings.h"
#include "support/file_cache.h"

#include <set>

namespace cudagen {

/// All that decides what a lint reports.
struct LintJob {
    /// Absolute paths of projects, solutions, folders and single files.
    std::vector<std::string> inputs;
    ReadOptions read_options;
    LintOptions lint_options;
    std::map<const Rule*, Severity> severities;
    Baseline baseline;
    /// The paths of the projects to report on; empty for all.
    std::set<std::string> only_projects;
};

/// A job with the rules, severities and baseline of the settings.
LintJob make_lint_job(std::vector<std::string> inputs, const Settings& settings, ReadOptions read_options,
                      std::vector<WantedGpu> gpus);

/// A result with all that it points into.
struct LintRun {
    std::unique_ptr<FileCache> files;
    Workspace workspace;
    LintResult result;
};

/// A source, property sheet or CMake script among the inputs is checked with the projects that it belongs to.
LintRun run_lint(const LintJob& job, const FileSystem& files);

/// Lints a workspace that has been read already, leaving out what the job excludes or has in its baseline.
LintResult lint_workspace(const Workspace& workspace, const LintJob& job);

} // namespace cudagen
