#include "workflows/retarget/steps.h"

#include "project/workspace_reader.h"
#include "support/paths.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::retargeting {
namespace {

void add_architecture_intents(const Architectures& present, Intent scope, const std::vector<Architecture>& wanted,
                              std::vector<Intent>& intents) {
    scope.subject = Intent::Subject::architectures;
    const auto is_unwanted = [&](const ArchitectureEntry& entry) {
        return std::ranges::none_of(wanted,
                                    [&](Architecture one) { return one.number == entry.code.architecture.number; });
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
        if (std::ranges::find(kept, architecture) != kept.end()) continue;
        Intent& addition = intents.emplace_back(scope);
        addition.action = Intent::Action::append;
        addition.value = architecture.str();
        addition.at = present.origin;
    }
}

} // namespace

Step::Step(const RetargetRequest& asked, const std::set<std::string>& moved, WorkingCopy& changed,
           RetargetOutcome& result)
    : request(asked), copy(changed), outcome(result), files(changed.files()) {
    ReadOptions options = request.job.read_options;
    options.toolkit = request.toolkit;
    options.read_sources = false;
    workspace = read_workspace(request.job.inputs, options, files);
    for (const auto& project : workspace.projects)
        if (moved.contains(project->path)) projects.push_back(project.get());
}

void Step::leave(const Project& project, std::string_view task) {
    add_unique(outcome.by_hand, fmt::format("{}: {}", paths::relative(project.path, working_folder()), task));
}

std::size_t Step::carry_out(const std::vector<Intent>& intents, std::vector<edit::TextEdit> edits,
                            std::string_view task) {
    edit::Planner planner(workspace, files, copy.permission());
    std::map<std::string_view, std::vector<Intent>> by_project;
    for (const Intent& intent : intents)
        by_project[intent.project->path].push_back(intent);
    std::size_t changed = by_project.size();
    try {
        // Planned together, a value that projects share is changed once, where it is written.
        std::ranges::move(planner.plan(intents), std::back_inserter(edits));
    } catch (const edit::CannotEdit&) {
        for (const auto& [path, own] : by_project) {
            try {
                std::ranges::move(planner.plan(own), std::back_inserter(edits));
            } catch (const edit::CannotEdit& refusal) {
                leave(*own.front().project, fmt::format("{} ({})", task, refusal.what()));
                --changed;
            }
        }
    }
    copy.apply(edits);
    return changed;
}

void set_architectures(Step& step) {
    std::vector<Intent> intents;
    for (const Project* project : step.projects)
        for (const Configuration& configuration : project->configurations)
            for (const Target& target : configuration.targets) {
                std::set<const CompileOptions*> seen;
                for (const Source& source : target.sources)
                    if (source.compiler == Compiler::nvcc && seen.insert(source.options.get()).second)
                        add_architecture_intents(
                            source.options->architectures,
                            {.target = &target, .source = &source, .project = project, .configuration = &configuration},
                            step.request.architectures, intents);
            }
    std::vector<std::string> names;
    names.reserve(step.request.architectures.size());
    for (const Architecture architecture : step.request.architectures)
        names.push_back(architecture.str());
    if (const std::size_t changed = step.carry_out(intents, {}, "set the architectures to " + join(names, ", "));
        changed > 0)
        step.outcome.done.push_back(
            fmt::format("set the architectures of {} to {}", count_of(changed, "project"), join(names, ", ")));
}

} // namespace cudagen::retargeting
