#include "workflows/lint/lint_job.h"

#include "model/edit/planner.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/lint/accounting.h"
#include "workflows/lint/owning_projects.h"
#include "workflows/lint/several_toolkits.h"
#include "workflows/session/discovery.h"
#include "workflows/session/workspace_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

/// Null unless the job uses nested settings.
const FolderRules* folder_rules_for(const Finding& finding, const LintJob& job) {
    const FolderRules* nearest = nullptr;
    for (const FolderRules& rules : job.folder_rules)
        if (nearest == nullptr || paths::is_inside(finding.where.file->path(), rules.folder)) nearest = &rules;
    return nearest;
}

bool is_unwanted_at_its_place(const Finding& finding, const LintJob& job) {
    const std::string& path = finding.where.file->path();
    const FolderRules* nested = folder_rules_for(finding, job);
    if (nested == nullptr) return is_excluded(path, job.read_options);
    return !has_item(nested->rules, finding.rule) || is_excluded(path, {.excludes = nested->excludes});
}

void leave_out_unwanted(LintResult& result, const LintJob& job) {
    const auto is_left_out = [&](const std::string& project) {
        return is_excluded(project, job.read_options) ||
               (!job.only_projects.empty() && !job.only_projects.contains(project));
    };
    const bool names_code = std::ranges::all_of(job.inputs, is_code_file);
    const bool names_sources = std::ranges::all_of(job.inputs, is_compiled_file);
    const std::set<std::string_view> inputs(job.inputs.begin(), job.inputs.end());
    std::erase_if(result.findings, [&](const Finding& finding) {
        const std::string& path = finding.where.file->path();
        // A suppression elsewhere may serve code that was not read.
        const bool is_for_other_code =
            (names_code && is_compiled_file(path)) || (names_sources && finding.rule->name == "unused-suppression");
        return is_unwanted_at_its_place(finding, job) || std::ranges::all_of(finding.projects, is_left_out) ||
               (is_for_other_code && !inputs.contains(path));
    });
    std::erase_if(result.unchecked, [&](const UncheckedProject& entry) { return is_left_out(entry.project); });
}

LintRun lint_with_one_toolkit(const LintJob& job, Session& session) {
    // Any source may include a header, so only a list of sources narrows what has to be read.
    const bool names_sources = std::ranges::all_of(job.inputs, is_compiled_file);
    LintRun run{
        session.read(job.reads_only_inputs ? job.inputs : with_owning_projects(job.inputs, job.read_options, session),
                     job.read_options, names_sources ? job.inputs : std::vector<std::string>())};
    std::vector<const SourceFile*> parts;
    for (const std::string& path : run.inventory->parts_in_use)
        if (const SourceFile* part = run.files->try_load(path)) parts.push_back(part);
    run.result = lint(run.workspace, job.lint_options, session.stop_token(), parts);
    if (!job.folder_rules.empty() && !run.inputs.empty())
        std::erase(run.result.notices, unused_settings_notice(*run.inventory, run.inputs.front()));
    if (job.check_further && !job.reads_only_inputs) job.check_further(run, run.result);
    if (job.read_options.read_sources && !job.reads_only_inputs) account_for_files(job, session, run);
    leave_out_unwanted(run.result, job);
    for (Finding& finding : run.result.findings) {
        const FolderRules* nested = folder_rules_for(finding, job);
        const auto& severities = nested != nullptr ? nested->severities : job.severities;
        if (const auto chosen = severities.find(finding.rule); chosen != severities.end())
            finding.severity = chosen->second;
        if (!std::ranges::all_of(finding.intents, edit::has_editor)) finding.safety = FixSafety::none;
    }
    return run;
}

LintRun lint_with_each_toolkit(LintJob job, Session& session) {
    std::vector<LintRun> runs;
    for (const Version toolkit : job.toolkits) {
        job.read_options.toolkit = toolkit;
        runs.push_back(lint_with_one_toolkit(job, session));
    }
    return join_toolkit_runs(std::move(runs));
}

} // namespace

LintJob make_lint_job(std::vector<std::string> inputs, const Settings& settings, ReadOptions read_options,
                      std::vector<WantedGpu> gpus) {
    LintJob job{std::move(inputs), std::move(read_options), {.gpus = std::move(gpus)}, settings.severities};
    job.lint_options.jobs = job.read_options.jobs;
    for (const Rule* rule : all_rules()) {
        const bool selected = settings.select.empty() ? rule->on_by_default : has_item(settings.select, rule);
        if ((selected || has_item(settings.extend_select, rule)) && !has_item(settings.ignore, rule))
            job.lint_options.rules.push_back(rule);
    }
    if (!settings.baseline.empty()) job.baseline = Baseline::load(settings.baseline, disk(), working_folder());
    return job;
}

LintRun run_lint(const LintJob& job, Session& session) {
    LintRun run = job.toolkits.size() > 1 ? lint_with_each_toolkit(job, session) : lint_with_one_toolkit(job, session);
    if (const std::size_t accepted = job.baseline.filter(run.result.findings); accepted > 0)
        run.result.notices.push_back(
            fmt::format("left out {} that the baseline accepts", count_of(accepted, "finding")));
    return run;
}

LintRun run_lint(const LintJob& job, const FileSystem& files) {
    Session session(files);
    return run_lint(job, session);
}

} // namespace cudagen
