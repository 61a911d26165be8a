#include "workflows/lint/lint_job.h"

#include "project/edit/planner.h"
#include "project/workspace_reader.h"
#include "support/paths.h"
#include "support/strings.h"
#include "workflows/lint/owning_projects.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {

LintJob make_lint_job(std::vector<std::string> inputs, const Settings& settings, ReadOptions read_options,
                      std::vector<WantedGpu> gpus) {
    const auto holds = [](const std::vector<const Rule*>& rules, const Rule* rule) {
        return std::ranges::find(rules, rule) != rules.end();
    };
    LintJob job{std::move(inputs), std::move(read_options), {.gpus = std::move(gpus)}, settings.severities};
    job.lint_options.jobs = job.read_options.jobs;
    for (const Rule* rule : all_rules()) {
        const bool selected = settings.select.empty() ? rule->on_by_default : holds(settings.select, rule);
        if ((selected || holds(settings.extend_select, rule)) && !holds(settings.ignore, rule))
            job.lint_options.rules.push_back(rule);
    }
    if (!settings.baseline.empty()) job.baseline = Baseline::load(settings.baseline, disk(), working_folder());
    return job;
}

LintResult lint_workspace(const Workspace& workspace, const LintJob& job) {
    LintResult result = lint(workspace, job.lint_options);
    const auto is_excluded = [&](const std::string& path) {
        return std::ranges::any_of(job.read_options.excludes, [&](const std::string& pattern) {
            return paths::matches_glob(path, pattern, false);
        });
    };
    const auto is_left_out = [&](const std::string& project) {
        return is_excluded(project) || (!job.only_projects.empty() && !job.only_projects.contains(project));
    };
    std::erase_if(result.findings, [&](const Finding& finding) {
        return is_excluded(finding.where.file->path()) || std::ranges::all_of(finding.projects, is_left_out);
    });
    std::erase_if(result.unchecked, [&](const UncheckedProject& entry) { return is_left_out(entry.project); });
    for (Finding& finding : result.findings) {
        if (const auto chosen = job.severities.find(finding.rule); chosen != job.severities.end())
            finding.severity = chosen->second;
        if (!std::ranges::all_of(finding.intents, edit::has_editor)) finding.safety = FixSafety::none;
    }
    if (const std::size_t accepted = job.baseline.filter(result.findings); accepted > 0)
        result.notices.push_back(fmt::format("left out {} that the baseline accepts", count_of(accepted, "finding")));
    return result;
}

LintRun run_lint(const LintJob& job, const FileSystem& files) {
    LintRun run{std::make_unique<FileCache>(files)};
    const std::vector<std::string> inputs = with_owning_projects(job.inputs, job.read_options, *run.files);
    if (!inputs.empty()) run.workspace = read_workspace(inputs, job.read_options, *run.files);
    run.result = lint_workspace(run.workspace, job);
    if (std::ranges::all_of(job.inputs, is_code_file))
        std::erase_if(run.result.findings, [&](const Finding& finding) {
            const std::string& path = finding.where.file->path();
            return is_code_file(path) && std::ranges::find(job.inputs, path) == job.inputs.end() &&
                   !is_one_of_ignoring_case(paths::extension(path), {".cuh", ".h", ".hh", ".hpp", ".hxx"});
        });
    return run;
}

} // namespace cudagen
