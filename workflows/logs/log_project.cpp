#include "workflows/logs/log_project.h"

#include "model/build_system.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/fix/proof.h"
#include "workflows/logs/cause_intents.h"

#include <algorithm>
#include <functional>

namespace cudagen {
namespace {

std::vector<Dependency> all_targets_in(const Workspace& workspace) {
    std::vector<Dependency> targets;
    for (const auto& [project, configuration, target] : all_targets(workspace))
        if (project.requested && !target.sources.empty()) targets.push_back({&project, &configuration, &target});
    return targets;
}

/// How many elements two paths have in common at their ends. A log may come from another machine.
std::size_t common_ending(std::string_view path, std::string_view other) {
    const auto ours = split_words(path, "/\\");
    const auto theirs = split_words(other, "/\\");
    const auto end = std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend(), iequals).first;
    return static_cast<std::size_t>(end - ours.rbegin());
}

/// Keeps only the items that fit, unless none does.
template <class Item, class Predicate> void narrow(std::vector<Item>& items, const Predicate& fits) {
    if (std::ranges::any_of(items, fits)) std::erase_if(items, std::not_fn(fits));
}

/// The targets that a diagnostic is about, one for each configuration. Empty unless all have one name.
std::vector<Dependency> targets_of(const Diagnostic& diagnostic, const Workspace& workspace) {
    auto targets = all_targets_in(workspace);
    narrow(targets, [&](const Dependency& one) { return one.target->name == diagnostic.target; });
    // By the file's name, and then by its folder too.
    for (const std::size_t elements : {1U, 2U})
        narrow(targets, [&](const Dependency& one) {
            return std::ranges::any_of(one.target->sources, [&](const Source& source) {
                return common_ending(source.path, diagnostic.file) >= elements;
            });
        });
    const auto is_another = [&](const Dependency& one) {
        return one.project != targets.front().project || one.target->name != targets.front().target->name;
    };
    return std::ranges::any_of(targets, is_another) ? std::vector<Dependency>() : targets;
}

std::vector<const Rule*> rules_of_causes(const LogReading& reading) {
    std::vector<const Rule*> rules;
    for (const LogCause& cause : reading.causes)
        for (const auto name : split_words(cause.signature->rules))
            if (const Rule* rule = find_rule(name); rule != nullptr && !has_item(rules, rule)) rules.push_back(rule);
    return rules;
}

void complete_from_project(ParsedLog& log, const LogReading& first_reading, const Workspace& workspace) {
    for (const LogCause& cause : first_reading.causes) {
        const auto targets = targets_of(cause.diagnostic, workspace);
        if (targets.empty()) continue;
        for (Diagnostic& diagnostic : log.diagnostics)
            if (diagnostic.shown.number == cause.line.number) diagnostic.target = targets.front().target->name;
    }
    const auto targets = all_targets_in(workspace);
    const auto found = std::ranges::find_if(targets, [](const auto& one) { return one.configuration->uses_cuda; });
    if (found == targets.end()) return;
    if (log.build.build_system.empty()) log.build.build_system = found->project->build_system->name;
    const ToolkitUse& toolkit = found->configuration->toolkit;
    if (!log.build.toolkit && toolkit.pinned) log.build.toolkit = toolkit.version;
}

constexpr std::string_view needs_a_person = "cudagen has no repair for it here; see its help";
constexpr std::string_view needs_unsafe_fixes = "its repair may change what the build means, and needs --unsafe-fixes";

std::string repair_by_rule(const LogCause& cause, const std::vector<Finding>& findings, LintJob job,
                           const FixOptions& options, Session& session) {
    job.lint_options.rules = {findings.front().rule};
    job.only_projects.clear();
    for (const Finding& finding : findings)
        job.only_projects.insert(finding.projects.begin(), finding.projects.end());
    fix_findings(job, options, session);
    const LintRun after = run_lint(job, session);
    const auto left = findings_behind(cause, after.result.findings);
    if (left.empty()) return "";
    if (!options.unsafe && has_item(left, FixSafety::unsafe, &Finding::safety)) return std::string(needs_unsafe_fixes);
    return std::string(needs_a_person);
}

RepairSite site_of(const Diagnostic& diagnostic, const Dependency& target) {
    RepairSite site{target};
    std::size_t best = 0;
    bool is_ambiguous = false;
    for (const Source& source : target.target->sources) {
        if (!source.code) continue;
        for (const source::IncludedFile& included : source.code->files) {
            const SourceFile* file = included.outline->file;
            const std::size_t shared = common_ending(file->path(), diagnostic.file);
            if (shared == 0 || shared < best || file == site.file) continue;
            is_ambiguous = shared == best;
            best = shared;
            site = {target, &source, file};
        }
    }
    return is_ambiguous ? RepairSite{target} : site;
}

std::string repair_by_cause(const LogCause& cause, LintJob job, const FixOptions& options, Session& session) {
    if (cause.repair.empty() && cause.header_to_include.empty()) return std::string(needs_a_person);
    const ReadOptions selection = job.read_options;
    // The other configurations may share the values that change.
    job.read_options.configuration.clear();
    job.lint_options.rules.clear();
    const LintRun before = run_lint(job, session);
    const auto targets = targets_of(cause.diagnostic, before.workspace);
    if (targets.empty()) return "the log does not show which target it is about";
    std::vector<Intent> intents;
    for (const Dependency& target : targets)
        if (selection.selects(target.configuration->name))
            std::ranges::move(intents_for(cause, site_of(cause.diagnostic, target)), std::back_inserter(intents));
    if (intents.empty()) return "the project has the repair already, or the error is in none of its files";
    if (is_unsafe_repair(cause) && !options.unsafe) return std::string(needs_unsafe_fixes);
    try {
        apply_proved(session, before, intents);
    } catch (const edit::CannotEdit& error) {
        return error.what();
    }
    return "";
}

} // namespace

std::vector<Finding> findings_behind(const LogCause& cause, const std::vector<Finding>& all) {
    std::vector<Finding> found;
    for (const auto rule : split_words(cause.signature->rules))
        if (found.empty()) found = filtered(all, [&](const Finding& finding) { return finding.rule->name == rule; });
    narrow(found, [&](const Finding& finding) {
        return std::ranges::any_of(finding.projects, [&](const std::string& project) {
            return icontains(cause.diagnostic.shown.text, paths::filename(project));
        });
    });
    return found;
}

LogInProject read_log_in_project(ParsedLog log, LintJob job, Session& session) {
    if (!job.read_options.toolkit) job.read_options.toolkit = log.build.toolkit;
    job.lint_options.rules.clear();
    complete_from_project(log, read_log(log), run_lint(job, session).workspace);
    LogReading reading = read_log(log);
    job.lint_options.rules = rules_of_causes(reading);
    LintRun run = run_lint(job, session);
    return {std::move(reading), std::move(job), std::move(run)};
}

std::vector<CauseRepair> repair_causes(const LogInProject& log, const FixOptions& options, Session& session) {
    std::vector<CauseRepair> repairs;
    for (const LogCause& cause : log.reading.causes) {
        if (!cause.stops_the_build()) continue;
        const auto findings = findings_behind(cause, log.run.result.findings);
        repairs.push_back({cause.signature->id, findings.empty()
                                                    ? repair_by_cause(cause, log.job, options, session)
                                                    : repair_by_rule(cause, findings, log.job, options, session)});
    }
    return repairs;
}

} // namespace cudagen
