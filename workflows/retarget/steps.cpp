#include "workflows/retarget/steps.h"

#include "support/collections.h"
#include "support/text/strings.h"
#include "workflows/fix/proof.h"
#include "workflows/session/workspace_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::retargeting {
namespace {

void add_architecture_intents(const Architectures& present, Intent scope, const std::vector<Architecture>& wanted,
                              std::vector<Intent>& intents) {
    scope.subject = Intent::Subject::architectures;
    const auto is_unwanted = [&](const ArchitectureEntry& entry) {
        return !has_item(wanted, entry.code.architecture.number, &Architecture::number);
    };
    std::vector<Architecture> kept;
    for (const ArchitectureEntry& entry : present.entries) {
        if (!entry.origin.is_written()) continue;
        // One written entry may stand for several codes, and stays or goes as a whole.
        const bool goes = std::ranges::any_of(present.entries, [&](const ArchitectureEntry& other) {
            return other.origin == entry.origin && is_unwanted(other);
        });
        if (!goes && !entry.code.ptx) kept.push_back(entry.code.architecture);
        if (!goes) continue;
        Intent& removal = intents.emplace_back(scope);
        removal.action = Intent::Action::remove;
        removal.old_value = entry.code.str();
        removal.at = entry.origin;
    }
    for (const Architecture architecture : wanted) {
        if (has_item(kept, architecture)) continue;
        Intent& addition = intents.emplace_back(scope);
        addition.action = Intent::Action::append;
        addition.value = architecture.str();
        addition.at = present.origin;
    }
}

/// A program for the driver API has only C++ files, which nvcc often gets with the very flags of the kernels.
bool gets_architectures(const Source& source, const Target& target, const Configuration& configuration) {
    if (source.compiler != Compiler::host) return source.compiler == Compiler::nvcc;
    const Origin& flags = source.options->architectures.origin;
    const auto is_kernel_with_them = [&](const Source& other) {
        return other.compiler == Compiler::nvcc && other.options->architectures.origin == flags;
    };
    const auto has_such_kernel = [&](const Target& other) {
        return std::ranges::any_of(other.sources, is_kernel_with_them);
    };
    return flags.is_written() && !target.compiles_cuda() && std::ranges::any_of(configuration.targets, has_such_kernel);
}

} // namespace

Step::Step(const RetargetRequest& asked, const std::set<std::string>& moved, Session& changed, RetargetOutcome& result)
    : request(asked), session(changed), outcome(result), files(changed.files()), options_(asked.job.read_options) {
    options_.toolkit = request.toolkit;
    options_.read_sources = false;
    workspace = read_workspace(request.job.inputs, options_, files);
    for (const auto& project : workspace.projects)
        if (moved.contains(project->path)) projects.push_back(project.get());
}

void Step::leave(const TaskByHand& task) {
    if (std::ranges::count(outcome.by_hand, task) == 0) outcome.by_hand.push_back(task);
}

std::map<std::string, std::string> Step::attempt(const IntentsByProject& wanted, edit::Reach reach) {
    std::vector<Intent> intents;
    for (const auto& [path, own] : wanted)
        append_all(intents, own);
    try {
        const std::vector<edit::TextEdit> edits = planner_.plan(intents, reach);
        if (!edits.empty()) {
            Session trial(session.files());
            trial.apply(edits);
            auto changes = unintended_changes(workspace, trial.read(request.job.inputs, options_).workspace, intents);
            if (!changes.empty()) return changes;
        }
        append_all(edits_, edits);
    } catch (const edit::CannotEdit& refusal) {
        return {{"", refusal.what()}};
    }
    for (const edit::Leftover& leftover : planner_.leftovers())
        leave({leftover.project->path, leftover.task});
    return {};
}

bool Step::can_plan(const std::vector<Intent>& intents) {
    try {
        planner_.plan(intents);
        return true;
    } catch (const edit::CannotEdit&) {
        return false;
    }
}

Changed Step::carry_out(const std::vector<Intent>& intents, std::string_view task) {
    IntentsByProject together;
    for (const Intent& intent : intents)
        together[intent.project->path].push_back(intent);
    std::size_t changed = together.size();
    // Planned together, a value that projects share is changed once, where it is written. Each attempt reads all
    // projects again, so only those that stand in the way get one of their own.
    IntentsByProject apart;
    while (!together.empty()) {
        const auto refusals = attempt(together, edit::Reach::where_written);
        if (refusals.empty()) break;
        const std::size_t before = apart.size();
        for (const auto& [path, own] : together)
            if (refusals.contains(path) || !can_plan(own)) apart.emplace(path, own);
        if (apart.size() == before) apart.merge(together);
        std::erase_if(together, [&](const auto& entry) { return apart.contains(entry.first); });
    }
    for (const auto& own : apart) {
        const auto refusals = attempt({own}, edit::Reach::where_written);
        if (refusals.empty() || attempt({own}, edit::Reach::point_of_use).empty()) continue;
        leave({own.first, fmt::format("{} ({})", task, refusals.begin()->second), true});
        --changed;
    }
    std::set<const SourceFile*> edited;
    for (const edit::TextEdit& edit : edits_)
        edited.insert(edit.span.file);
    session.apply(edits_);
    return {changed, edited.size()};
}

void move_versions(Step& step) {
    const std::string wanted = step.request.toolkit.str();
    std::vector<Intent> intents;
    for (const Project* project : step.projects)
        for (const Configuration& configuration : project->configurations) {
            const auto& from = step.request.from;
            intents.push_back({.action = Intent::Action::replace,
                               .subject = Intent::Subject::toolkit,
                               .value = wanted,
                               .old_value = from ? configuration.toolkit.named.value.value_or(*from).str() : "",
                               .project = project,
                               .configuration = &configuration});
        }
    std::size_t files = step.carry_out(intents, "name CUDA " + wanted).files;

    const Span& setting = step.request.settings_toolkit;
    if (setting && !icontains(text_of(setting), "native") && !contains(text_of(setting), wanted)) {
        if (step.session.may_edit(setting.file->path())) {
            step.session.apply({{setting, '"' + wanted + '"'}});
            ++files;
        } else {
            step.leave({setting.file->path(), "set toolkit to " + wanted});
        }
    }
    if (files > 0)
        step.outcome.done.push_back(
            fmt::format("named CUDA {} in the imports, paths and variables of {}", wanted, count_of(files, "file")));
}

void set_architectures(Step& step) {
    std::vector<Intent> intents;
    for (const Project* project : step.projects)
        for (const Configuration& configuration : project->configurations)
            for (const Target& target : configuration.targets) {
                std::set<const CompileOptions*> seen;
                for (const Source& source : target.sources)
                    if (gets_architectures(source, target, configuration) && seen.insert(source.options.get()).second)
                        add_architecture_intents(
                            source.options->architectures,
                            {.target = &target, .source = &source, .project = project, .configuration = &configuration},
                            step.request.architectures, intents);
            }
    const std::string names = join(transformed(step.request.architectures, &Architecture::str), ", ");
    if (const std::size_t changed = step.carry_out(intents, "set the architectures to " + names).projects; changed > 0)
        step.outcome.done.push_back(
            fmt::format("set the architectures of {} to {}", count_of(changed, "project"), names));
}

} // namespace cudagen::retargeting
