#include "model/build_system.h"
#include "model/edit/editor.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/host_compilers.h"
#include "workflows/retarget/steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::retargeting {
namespace {

/// Empty where it is not known, or the project does not choose it.
std::string toolset_name(const Project& project, const Configuration& configuration) {
    const edit::Editor* editor = project.build_system->editor;
    if (editor == nullptr || editor->default_toolset.empty()) return {};
    return configuration.toolset.is("") ? std::string(editor->default_toolset)
                                        : configuration.toolset.value.value_or("");
}

bool needs_other_toolset(const Project& project, const Toolkit& toolkit) {
    return std::ranges::any_of(project.configurations, [&](const Configuration& configuration) {
        const Toolset* toolset = find_toolset(toolset_name(project, configuration));
        return configuration.uses_cuda && toolset != nullptr && toolset_fit(toolkit, *toolset) == Fit::no;
    });
}

/// The projects, and all that are linked with one of them, directly or not.
std::set<const Project*> with_linked_projects(std::vector<const Project*> pending, const Workspace& workspace) {
    std::map<const Project*, std::set<const Project*>> neighbours;
    for (const auto& [project, configuration, target] : all_targets(workspace))
        for (const Dependency& dependency : target.dependencies) {
            if (!dependency.links || dependency.project == nullptr) continue;
            neighbours[&project].insert(dependency.project);
            neighbours[dependency.project].insert(&project);
        }
    std::set<const Project*> reached;
    while (!pending.empty()) {
        const Project* project = pending.back();
        pending.pop_back();
        if (reached.insert(project).second) append_all(pending, neighbours[project]);
    }
    return reached;
}

} // namespace

void move_toolsets(Step& step) {
    const Toolkit& toolkit = nearest_toolkit(step.request.toolkit);
    const bool was_asked = !step.request.toolset.empty();
    const std::string toolset = was_asked ? step.request.toolset : std::string(newest_toolset_for(toolkit).name);
    const auto has_to_move = [&](const Project* project) {
        return was_asked || needs_other_toolset(*project, toolkit);
    };
    const auto affected = with_linked_projects(filtered(step.projects, has_to_move), step.workspace);

    std::vector<Intent> intents;
    for (const auto& project : step.workspace.projects)
        for (const Configuration& configuration : project->configurations) {
            const std::string present = toolset_name(*project, configuration);
            // A toolset that is newer than the table is Microsoft's too.
            const bool is_microsofts = find_toolset(present) != nullptr || (was_asked && present.starts_with('v'));
            if (!affected.contains(project.get()) || configuration.toolset.is(toolset) || !is_microsofts) continue;
            intents.push_back({.action = Intent::Action::replace,
                               .subject = Intent::Subject::toolset,
                               .value = toolset,
                               .at = configuration.toolset.origin,
                               .project = project.get(),
                               .configuration = &configuration});
        }
    if (const std::size_t changed = step.carry_out(intents, "set PlatformToolset to " + toolset).projects; changed > 0)
        step.outcome.done.push_back(fmt::format("set the toolset of {} to {}", count_of(changed, "project"), toolset));
}

} // namespace cudagen::retargeting
