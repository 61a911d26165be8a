#include "workflows/retarget/retarget.h"

#include "linter/settings/rule_selection.h"
#include "model/build_system.h"
#include "model/edit/editor.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/gpus.h"
#include "toolkit/host_compilers.h"
#include "workflows/fix/tally.h"
#include "workflows/retarget/steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

/// The rules whose fixes are part of a move.
std::vector<const Rule*> rules_of_a_move() {
    std::vector<const Rule*> rules;
    for (const std::string_view name :
         {"arch-unsupported", "library-unavailable", "runtime-dll-path", "language-standard", "msvc-preprocessor",
          "toolkit-import-mismatch", "toolkit-path-mismatch"})
        append_all(rules, rules_named(name));
    return rules;
}

std::set<std::string> projects_to_move(const Workspace& workspace, const RetargetRequest& request,
                                       RetargetOutcome& outcome) {
    const auto is_moved = [&](const Configuration& configuration) {
        const auto& named = configuration.toolkit.named.value;
        return configuration.uses_cuda && (!request.from || !named || named == request.from);
    };
    std::set<std::string> moved;
    for (const auto& project : workspace.projects) {
        const edit::Editor* editor = project->build_system->editor;
        if (!project->requested || editor == nullptr || std::ranges::none_of(project->configurations, is_moved))
            continue;
        if (!request.job.only_projects.empty() && !request.job.only_projects.contains(project->path)) continue;
        const int year = editor->visual_studio_year;
        if (year == 0 || toolset_fit(nearest_toolkit(request.toolkit), *toolset_of_year(year)) != Fit::no)
            moved.insert(project->path);
        else
            outcome.by_hand.push_back(
                {project->path, fmt::format("CUDA {} does not work with Visual Studio {}; upgrade the project or use "
                                            "'cudagen convert'",
                                            request.toolkit.str(), year)});
    }
    if (!moved.empty()) return moved;
    if (!workspace.failures.empty())
        throw Error(fmt::format("{}: {}", describe_place(workspace.failures.front().where, working_folder()),
                                workspace.failures.front().message));
    if (!outcome.by_hand.empty())
        throw Error(fmt::format("{}: {}", paths::relative(outcome.by_hand.front().file, working_folder()),
                                outcome.by_hand.front().task));
    throw Error(fmt::format("no project in {} uses CUDA{}", request.job.inputs.front(),
                            request.from ? ' ' + request.from->str() : ""));
}

/// By the path of a project and the name of a configuration.
using BuiltCode = std::map<std::pair<std::string, std::string>, std::set<GpuCode>>;

/// Of the configurations whose architectures are all known.
BuiltCode built_code(const Workspace& workspace, const std::set<std::string>& moved) {
    BuiltCode built;
    for (const auto& [project, configuration, target] : all_targets(workspace))
        for (const Source& source : target.sources) {
            const Architectures& architectures = source.options->architectures;
            if (source.compiler != Compiler::nvcc || !architectures.is_complete() || !moved.contains(project.path))
                continue;
            for (const ArchitectureEntry& entry : architectures.entries)
                built[{project.path, configuration.name}].insert(entry.code);
        }
    return built;
}

std::vector<Architecture> lost_gpus(const BuiltCode& before, const BuiltCode& after) {
    std::set<Architecture> gpus;
    for (const Toolkit& toolkit : toolkits())
        for (const Architecture architecture : toolkit.architectures)
            gpus.insert(architecture.plain());
    std::set<Architecture> lost;
    for (const auto& [configuration, old_code] : before) {
        const auto* new_code = value_at(after, configuration);
        for (const Architecture gpu : gpus) {
            const auto runs = [&](GpuCode code) { return code.runs_on(gpu); };
            if (new_code != nullptr && std::ranges::any_of(old_code, runs) && std::ranges::none_of(*new_code, runs))
                lost.insert(gpu);
        }
    }
    return {lost.begin(), lost.end()};
}

/// The projects whose only PTX went with the architectures that the toolkit lacks.
std::set<std::string> projects_that_lost_ptx(const BuiltCode& before, const BuiltCode& after) {
    const auto has_ptx = [](const std::set<GpuCode>& codes) { return std::ranges::any_of(codes, &GpuCode::ptx); };
    std::set<std::string> projects;
    for (const auto& [configuration, old_code] : before)
        if (after.contains(configuration) && has_ptx(old_code) && !has_ptx(after.at(configuration)))
            projects.insert(configuration.first);
    return projects;
}

/// Leaves the faults that are new, and those that stand in the new toolkit's way even if they are not.
void keep_what_concerns_the_move(std::vector<Finding>& findings, const LintResult& before) {
    std::set<std::string> old_faults;
    for (const Finding& finding : before.findings)
        if (finding.severity != Severity::note) old_faults.insert(identity_of(finding));
    std::erase_if(findings, [&](const Finding& finding) {
        const bool depends_on_toolkit =
            is_one_of(finding.rule->family(), {"toolkit", "architectures"}) ||
            is_one_of(finding.rule->name,
                      {"removed-api", "unsupported-32bit", "library-unavailable", "runtime-dll-path",
                       "language-standard", "msvc-preprocessor", "unreadable-project"});
        return finding.severity == Severity::note || (!depends_on_toolkit && old_faults.contains(identity_of(finding)));
    });
}

} // namespace

void refuse_what_the_toolkit_lacks(const RetargetRequest& request) {
    const Toolkit* toolkit = find_toolkit(request.toolkit);
    const std::string name = "CUDA " + request.toolkit.str();
    if (!request.toolset.empty() && !std::ranges::all_of(request.toolset, is_word_char))
        throw Error(fmt::format("'{}' is not a toolset such as v143", request.toolset));
    if (toolkit == nullptr) return;
    for (const Architecture architecture : request.architectures)
        if (!toolkit->supports(architecture))
            throw Error(fmt::format("{} cannot build for capability {}", name, architecture.capability()));
    if (const Toolset* toolset = find_toolset(request.toolset);
        toolset != nullptr && toolset_fit(*toolkit, *toolset) == Fit::no)
        throw Error(fmt::format("{} does not work with toolset {}; {} fits", name, request.toolset,
                                newest_toolset_for(*toolkit).name));
}

std::string lost_gpus_text(const std::vector<Architecture>& lost) {
    std::string text;
    for (auto first = lost.begin(); first != lost.end();) {
        const auto last = std::find_if(
            first, lost.end(), [&](Architecture gpu) { return generation_name(gpu) != generation_name(*first); });
        std::vector<std::string> gpus;
        std::transform(first, last, std::back_inserter(gpus), [](Architecture gpu) {
            const std::string cards = example_cards(gpu);
            return fmt::format("{} (sm_{}{})", gpu.capability(), gpu.str(), cards.empty() ? "" : ": " + cards);
        });
        text += fmt::format("  {} {}\n", generation_name(*first), join(gpus, ", "));
        first = last;
    }
    return text;
}

RetargetOutcome retarget(const RetargetRequest& request, Session& session) {
    refuse_what_the_toolkit_lacks(request);
    LintJob job = request.job;
    job.read_options.toolkit = request.from;
    const LintRun before = run_lint(job, session.files());
    RetargetOutcome outcome;
    const std::set<std::string> moved = projects_to_move(before.workspace, request, outcome);
    outcome.projects = moved.size();

    std::vector steps{retargeting::move_versions, retargeting::move_toolsets};
    if (!request.architectures.empty()) steps.push_back(retargeting::set_architectures);
    for (const auto take : steps) {
        retargeting::Step step(request, moved, session, outcome);
        take(step);
    }

    job.read_options.toolkit = request.toolkit;
    job.only_projects = moved;
    LintJob repairs = job;
    repairs.lint_options.rules = rules_of_a_move();
    const FixOptions options{.unsafe = true, .allows_new_findings = true, .report_progress = request.report_progress};
    const FixOutcome fixed = fix_findings(repairs, options, session);
    outcome.repaired = fixed.repaired;

    outcome.left = run_lint(job, session.files());
    const BuiltCode old_code = built_code(before.workspace, moved);
    repairs.only_projects = projects_that_lost_ptx(old_code, built_code(outcome.left.workspace, moved));
    repairs.lint_options.rules = rules_named("arch-no-ptx");
    if (!repairs.only_projects.empty() && fix_findings(repairs, options, session).repaired_count() > 0) {
        outcome.done.emplace_back("kept PTX for newer GPUs");
        outcome.left = run_lint(job, session.files());
    }
    if (const auto broken = Tally(outcome.left.workspace, {}).broken_since(Tally(before.workspace, {}));
        !broken.empty())
        throw Error(fmt::format("{} could not be read after the move, so nothing was changed: {}",
                                broken.begin()->first, broken.begin()->second));
    outcome.lost_gpus = lost_gpus(old_code, built_code(outcome.left.workspace, moved));
    keep_what_concerns_the_move(outcome.left.result.findings, before.result);
    fixed.explain(outcome.left.result.findings);
    return outcome;
}

} // namespace cudagen
