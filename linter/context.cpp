#include "linter/context.h"

#include "support/text/strings.h"

#include <fmt/core.h>

#include <unordered_set>

namespace cudagen {

RuleContext::RuleContext(const Workspace& all, const Project& owner, const Configuration& judged,
                         const LintOptions& chosen)
    : workspace(all), project(owner), configuration(judged), options(chosen),
      conventions(owner.build_system->conventions(judged)) {
    for (const Target& target : configuration.targets) {
        std::unordered_set<const CompileOptions*> seen;
        for (const Source& source : target.sources) {
            if (!target.certain || !source.certain || source.compiler != Compiler::nvcc) continue;
            cuda_sources_.push_back({target, source, *source.options});
            if (seen.insert(source.options.get()).second) cuda_settings_.push_back(cuda_sources_.back());
        }
    }
}

std::string RuleContext::toolkit_name() const { return "CUDA " + configuration.toolkit.version.str(); }

Severity RuleContext::toolkit_error() const {
    return configuration.toolkit.is_assumed() ? Severity::warning : Severity::error;
}

SolutionCoverage RuleContext::solution_coverage() const {
    SolutionCoverage coverage = SolutionCoverage::no_solution;
    for (const Solution& solution : workspace.solutions)
        for (const SolutionConfiguration& choice : solution.configurations)
            for (const SolutionMapping& mapping : choice.mappings) {
                if (mapping.builds && mapping.configuration == &configuration) return SolutionCoverage::built;
                if (mapping.project == &project) coverage = SolutionCoverage::left_out;
            }
    return coverage;
}

Finding& RuleContext::report(Severity severity, const Span& where, std::string subject, std::string message) {
    Finding& finding = WorkspaceContext{workspace, *rule_, findings_}.report(
        severity, project.path, where ? where : configuration.origin.span, std::move(subject), std::move(message));
    if (!configuration.name.empty()) finding.configurations = {configuration.name};
    return finding;
}

void RuleContext::unchecked(std::string_view what, const std::string& cause) {
    add_unique(unchecked_, fmt::format("{} depend on {}", what, project.build_system->cause_with_remedy(cause)));
}

void RuleContext::run(const Rule& rule, const std::function<void()>& check) {
    rule_ = &rule;
    const std::size_t before = findings_.size();
    check();
    for (std::size_t i = before; i < findings_.size(); ++i) {
        for (Intent& intent : findings_[i].intents) {
            if (intent.project == nullptr) intent.project = &project;
            if (intent.configuration == nullptr) intent.configuration = &configuration;
        }
    }
}

Finding& WorkspaceContext::report(Severity severity, const std::string& owner, const Span& where, std::string subject,
                                  std::string message) {
    findings.push_back({.rule = &rule,
                        .severity = severity,
                        .where = where,
                        .subject = std::move(subject),
                        .message = std::move(message),
                        .projects = {owner}});
    return findings.back();
}

} // namespace cudagen
