#pragma once

#include "linter/finding.h"
#include "model/build_system.h"
#include "toolkit/gpus.h"

#include <deque>
#include <functional>

namespace cudagen {

struct LintOptions {
    /// The GPUs that the program has to run on.
    std::vector<WantedGpu> gpus;
    std::vector<const Rule*> rules;
    int jobs = 0;
};

/// A source with the target that builds it.
struct TargetSource {
    const Target& target;
    const Source& source;
    const CompileOptions& options;
};

enum class SolutionCoverage {
    built,
    /// A solution holds the project, and none builds this configuration, which may well be dead.
    left_out,
    no_solution,
};

/// What a rule sees of one configuration, and where it reports.
class RuleContext {
public:
    const Workspace& workspace;
    const Project& project;
    const Configuration& configuration;
    const LintOptions& options;
    const Conventions conventions;
    const Wording& wording = conventions.wording;

    RuleContext(const Workspace& all, const Project& owner, const Configuration& judged, const LintOptions& chosen);

    /// Every source that nvcc certainly compiles, in a target that certainly exists.
    [[nodiscard]] const std::vector<TargetSource>& cuda_sources() const { return cuda_sources_; }
    /// One of cuda_sources() for each distinct set of options in a target.
    [[nodiscard]] const std::vector<TargetSource>& cuda_settings() const { return cuda_settings_; }

    /// Null for a toolkit that is not in the table, about which nothing may be claimed.
    [[nodiscard]] const Toolkit* toolkit() const { return configuration.toolkit.facts(); }
    /// "CUDA 12.4".
    [[nodiscard]] std::string toolkit_name() const;
    /// For a fault that depends on the toolkit's version: an error, or a warning if the toolkit is only assumed.
    /// The message must then name the affected versions.
    [[nodiscard]] Severity toolkit_error() const;
    [[nodiscard]] SolutionCoverage solution_coverage() const;

    /// A null span falls back to the configuration. The reference stays valid.
    Finding& report(Severity severity, const Span& where, std::string subject, std::string message);
    /// Records that `what` ("the libraries") could not be checked, given an open list's cause.
    void unchecked(std::string_view what, const std::string& cause);

    /// Runs a check that reports under the rule's name, and adds to findings() and unchecked_reasons().
    void run(const Rule& rule, const std::function<void()>& check);
    std::deque<Finding>& findings() { return findings_; }
    [[nodiscard]] const std::vector<std::string>& unchecked_reasons() const { return unchecked_; }

private:
    const Rule* rule_ = nullptr;
    std::vector<TargetSource> cuda_sources_;
    std::vector<TargetSource> cuda_settings_;
    std::deque<Finding> findings_;
    std::vector<std::string> unchecked_;
};

/// What a rule sees of the whole workspace.
class WorkspaceContext {
public:
    const Workspace& workspace;
    const Rule& rule;
    std::deque<Finding>& findings;

    /// `owner` is the path of the project or solution that the finding belongs to.
    Finding& report(Severity severity, const std::string& owner, const Span& where, std::string subject,
                    std::string message);
};

} // namespace cudagen
