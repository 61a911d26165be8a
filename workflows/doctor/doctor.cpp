#include "workflows/doctor/doctor.h"

#include "support/collections.h"
#include "workflows/doctor/checks.h"

#include <algorithm>
#include <functional>
#include <set>

namespace cudagen::doctor {
namespace {

bool is_in_use(const InstalledToolkit& toolkit, const Survey& survey, const Workspace* workspace) {
    if (&toolkit == default_toolkit(survey.toolkits)) return true;
    if (workspace == nullptr || &toolkit != installed_toolkit(survey.toolkits, *toolkit.version)) return false;
    return std::ranges::any_of(workspace->projects, [&](const auto& project) {
        return std::ranges::any_of(project->configurations, [&](const Configuration& configuration) {
            return !configuration.toolkit.is_assumed() && configuration.toolkit.version == toolkit.version;
        });
    });
}

/// The projects that name their toolkit, and find it installed.
std::set<std::string> projects_with_own_toolkit(const Workspace& workspace, const Survey& survey) {
    std::set<std::string> found;
    for (const auto& project : workspace.projects) {
        const auto is_served = [&](const Configuration& configuration) {
            const ToolkitUse& use = configuration.toolkit;
            return !configuration.uses_cuda ||
                   (!use.is_assumed() && installed_toolkit(survey.toolkits, use.version) != nullptr);
        };
        if (std::ranges::all_of(project->configurations, is_served)) found.insert(project->path);
    }
    return found;
}

/// A project is judged with its own toolkit if that is installed, and otherwise with the default one.
void lint_against_machine(const Host& host, LintJob job, Diagnosis& diagnosis) {
    const Survey& survey = diagnosis.survey;
    add_wanted(survey.driver.gpus, job.lint_options.gpus);
    diagnosis.runs.reserve(2);
    const LintRun& as_written = diagnosis.runs.emplace_back(run_lint(job, host.files()));
    diagnosis.findings = as_written.result.findings;
    const auto served = projects_with_own_toolkit(as_written.workspace, survey);
    const InstalledToolkit* fallback = default_toolkit(survey.toolkits);
    if (fallback == nullptr || served.size() == as_written.workspace.projects.size()) return;

    job.read_options.toolkit = fallback->version;
    const LintRun& with_default = diagnosis.runs.emplace_back(run_lint(job, host.files()));
    const auto is_of_served = [&](const Finding& finding) {
        return std::ranges::any_of(finding.projects,
                                   [&](const std::string& project) { return served.contains(project); });
    };
    std::erase_if(diagnosis.findings, std::not_fn(is_of_served));
    std::ranges::remove_copy_if(with_default.result.findings, std::back_inserter(diagnosis.findings), is_of_served);
}

} // namespace

void add_once(Problem problem, Problems& problems) {
    if (!has_item(problems, problem.message, &Problem::message)) problems.push_back(std::move(problem));
}

Problems find_problems(const Host& host, const Survey& survey, const Workspace* workspace) {
    Problems problems;
    check_toolkit_choice(host, survey, problems);
    check_compilers(host, survey, problems);
    check_driver(host, survey, problems);
    check_cmake(survey, problems);
    check_torch(host, survey, problems);
    for (const InstalledToolkit& toolkit : survey.toolkits) {
        if (!toolkit.version) continue;
        Problems own;
        check_compilers_for(toolkit, host, survey, own);
        check_driver_for(toolkit, host, survey, own);
        const bool in_use = is_in_use(toolkit, survey, workspace);
        for (Problem& problem : own) {
            if (!in_use) problem.severity = Severity::note;
            // Two copies of one version have the same problems.
            add_once(std::move(problem), problems);
        }
    }
    if (workspace != nullptr) check_projects(*workspace, host, survey, problems);
    std::ranges::stable_sort(problems, std::greater{}, &Problem::severity);
    return problems;
}

std::size_t Diagnosis::count(Severity severity) const {
    return static_cast<std::size_t>(std::ranges::count(problems, severity, &Problem::severity) +
                                    std::ranges::count(findings, severity, &Finding::severity));
}

Diagnosis diagnose(const Host& host, std::optional<LintJob> job) {
    Diagnosis diagnosis{survey_machine(host)};
    if (job) lint_against_machine(host, std::move(*job), diagnosis);
    diagnosis.problems = find_problems(host, diagnosis.survey, job ? &diagnosis.runs.front().workspace : nullptr);
    return diagnosis;
}

} // namespace cudagen::doctor
