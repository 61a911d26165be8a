#include "workflows/lint/lint_request.h"

#include "linter/settings/rule_selection.h"
#include "linter/settings/toolkit_list.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/compile/lint_step.h"
#include "workflows/fix/fixer.h"
#include "workflows/fix/offers.h"
#include "workflows/lint/nested_settings.h"

#include <algorithm>

namespace cudagen {
namespace {

void lay_over(Settings& settings, const LintRequest& request) {
    if (!request.select.empty()) {
        settings.select = parse_rule_list(join(request.select, ","));
        if (settings.select.empty()) throw Error("--select names no rule");
        settings.extend_select.clear();
        settings.ignore.clear();
    }
    std::ranges::copy(parse_rule_list(join(request.ignore, ",")), std::back_inserter(settings.ignore));
    if (!request.baseline.empty()) settings.baseline = absolute_path(request.baseline);
    if (!request.write_baseline.empty()) settings.baseline.clear();
    if (!request.fail_on.empty()) settings.fail_on = request.fail_on;
    settings.fail_on_unchecked = settings.fail_on_unchecked || request.fail_on_unchecked;
}

std::vector<LintPart> parts_of(const std::vector<std::string>& inputs, const LintRequest& request, Session& session) {
    std::map<std::string, std::vector<std::string>> by_settings_file;
    for (const std::string& input : inputs)
        by_settings_file[find_settings_file(input, disk())].push_back(input);
    std::vector<LintPart> parts;
    for (const auto& [file, governed] : by_settings_file)
        std::ranges::move(with_nested_settings(lint_part_for(governed, request, disk()), request, session),
                          std::back_inserter(parts));
    return parts;
}

bool fails(const LintResult& result, const Settings& settings) {
    const Severity least = settings.fail_on == "error" ? Severity::error : Severity::warning;
    const auto counts = [&](const Finding& finding) { return finding.severity >= least; };
    return (settings.fail_on != "never" && std::ranges::any_of(result.findings, counts)) ||
           (settings.fail_on_unchecked && !result.is_complete());
}

void absorb(LintResult& whole, LintResult part) {
    add_findings(whole.findings, std::move(part.findings));
    std::ranges::move(part.unchecked, std::back_inserter(whole.unchecked));
    std::ranges::move(part.notices, std::back_inserter(whole.notices));
    whole.projects += part.projects;
    whole.cuda_projects += part.cuda_projects;
    whole.sources.found += part.sources.found;
    whole.sources.checked += part.sources.checked;
    append_all(whole.toolkits, part.toolkits);
    sort_unique(whole.toolkits);
}

} // namespace

LintPart lint_part_for(const std::vector<std::string>& inputs, const LintRequest& request, const FileSystem& files) {
    ProjectChoices choices = request.project;
    const bool names_several = names_several_toolkits(choices.toolkit);
    if (names_several) choices.toolkit = parse_toolkit_list(request.project.toolkit).back().str();
    ProjectRequest asked = resolve_request(inputs.front(), choices, request.gpus, files);
    asked.read_options.jobs = request.jobs.value_or(0);
    for (const std::string& written : request.excludes) {
        const bool is_absolute = paths::is_absolute(written);
        add_exclude(is_absolute ? paths::relative(paths::normalize(written), working_folder()) + "/." : written,
                    working_folder(), asked.read_options.excludes);
        // A bare name also matches in a tree that lies outside the working folder.
        for (const std::string& input : inputs)
            if (!is_absolute && !paths::is_inside(input, working_folder()))
                add_exclude(written, input, asked.read_options.excludes);
    }
    lay_over(asked.settings, request);
    LintPart part{asked.settings, make_lint_job(inputs, asked.settings, asked.read_options, asked.gpus)};
    if (names_several) part.job.toolkits = parse_toolkit_list(request.project.toolkit);
    else if (choices.toolkit.empty()) part.job.toolkits = asked.settings.toolkits;
    if (!part.job.toolkits.empty()) part.job.read_options.toolkit = part.job.toolkits.back();
    return part;
}

LintOutcome lint_paths(const LintRequest& request) {
    const auto inputs =
        transformed(request.paths.empty() ? std::vector<std::string>{"."} : request.paths, absolute_path);
    Session session(disk(), inputs);
    LintOutcome outcome;
    for (auto& [settings, job] : parts_of(inputs, request, session)) {
        if (request.compile) compile::aim_at_installed_toolkit(job, session, this_host());
        const FixOptions options{.unsafe = request.unsafe_fixes, .report_progress = request.report_progress};
        FixOutcome fixed = request.fix || request.diff ? fix_findings(job, options, session) : FixOutcome{};
        // The rules' fixes come first, since they are proved without waiting for the compiler.
        const LintJob last = request.compile ? compile::with_compiler(job, this_host(), request.report_progress) : job;
        if (request.compile && (request.fix || request.diff) &&
            compile::has_repairable_error(run_lint(last, session).result)) {
            outcome.repaired += fixed.repaired_count();
            fixed = fix_findings(last, options, session);
        }
        LintRun run = request.diff ? run_lint(last, disk()) : run_lint(last, session);
        fixed.explain(run.result.findings);
        if (request.offers_fixes && !request.diff)
            keep_proved_fixes(compile::has_repairable_error(run.result) ? last : job, session, run);
        outcome.repaired += fixed.repaired_count();
        outcome.failed = outcome.failed || fails(run.result, settings);
        outcome.knows_gpus = outcome.knows_gpus || !job.lint_options.gpus.empty();
        absorb(outcome.result, std::move(run.result));
        std::ranges::move(run.further_readings, std::back_inserter(outcome.readings));
        outcome.readings.push_back(std::move(static_cast<Reading&>(run)));
    }
    outcome.changes = session.changes();
    return outcome;
}

} // namespace cudagen
