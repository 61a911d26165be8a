#include "project/msbuild/facts.h"
#include "support/strings.h"
#include "toolkit/host_compilers.h"
#include "workflows/retarget/steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::retargeting {
namespace {

/// Null for another maker's compiler, and where the toolset is not known.
const Toolset* present_toolset(const Configuration& configuration) {
    if (!configuration.msbuild || !configuration.toolset.value) return nullptr;
    // MSBuild falls back on Visual Studio 2010's.
    return find_toolset(configuration.toolset.value->empty() ? "v100" : *configuration.toolset.value);
}

bool needs_other_toolset(const Project& project, const Toolkit& toolkit) {
    return std::ranges::any_of(project.configurations, [&](const Configuration& configuration) {
        const Toolset* toolset = present_toolset(configuration);
        return configuration.uses_cuda && toolset != nullptr && toolset_fit(toolkit, *toolset) == Fit::no;
    });
}

/// The projects, and all that are linked with one of them, directly or not.
std::set<const Project*> with_linked_projects(std::vector<const Project*> pending, const Workspace& workspace) {
    std::map<const Project*, std::set<const Project*>> neighbours;
    for (const auto& project : workspace.projects)
        for (const Configuration& configuration : project->configurations)
            for (const Target& target : configuration.targets)
                for (const Dependency& dependency : target.dependencies) {
                    if (!dependency.links || dependency.project == nullptr) continue;
                    neighbours[project.get()].insert(dependency.project);
                    neighbours[dependency.project].insert(project.get());
                }
    std::set<const Project*> reached;
    while (!pending.empty()) {
        const Project* project = pending.back();
        pending.pop_back();
        if (reached.insert(project).second)
            pending.insert(pending.end(), neighbours[project].begin(), neighbours[project].end());
    }
    return reached;
}

/// A compiler version or Windows SDK that came with the old toolset.
void move_pins(Step& step, const Project& project, const Configuration& configuration, const std::string& toolset,
               std::vector<edit::TextEdit>& edits) {
    const auto is_editable = [&](const Origin& origin) {
        return origin.is_written() && step.copy.may_edit(origin.span.file->path());
    };
    if (const Setting<int>& compiler = configuration.msvc_version; compiler.is_not(0)) {
        if (is_editable(compiler.origin) && text_of(compiler.origin.statement).starts_with("<VCToolsVersion"))
            edits.push_back({edit::with_own_lines(compiler.origin.statement), ""});
        else step.leave(project, "pin a compiler version that belongs to " + toolset);
    }
    const Setting<std::string>& sdk = configuration.msbuild->windows_sdk;
    const Toolset* known = find_toolset(toolset);
    // From Visual Studio 2019 on, 10.0 stands for the newest SDK that is installed.
    const bool takes_newest = known == nullptr || known->year >= 2019;
    if (!sdk.is_not("") || sdk.is("10.0") == takes_newest) return;
    if (takes_newest && is_editable(sdk.origin) && trim(text_of(sdk.origin.span)) == *sdk.value)
        edits.push_back({edit::trimmed(sdk.origin.span), "10.0"});
    else step.leave(project, "set WindowsTargetPlatformVersion to an SDK that is installed with " + toolset);
}

} // namespace

void move_toolsets(Step& step) {
    const Toolkit& toolkit = nearest_toolkit(step.request.toolkit);
    const bool was_asked = !step.request.toolset.empty();
    const std::string toolset = was_asked ? step.request.toolset : std::string(newest_toolset_for(toolkit).name);
    std::vector<const Project*> starts = step.projects;
    std::erase_if(starts,
                  [&](const Project* project) { return !was_asked && !needs_other_toolset(*project, toolkit); });
    const std::set<const Project*> affected = with_linked_projects(std::move(starts), step.workspace);

    std::vector<Intent> intents;
    std::vector<edit::TextEdit> pins;
    for (const auto& project : step.workspace.projects)
        for (const Configuration& configuration : project->configurations) {
            const bool is_newer_than_table =
                was_asked && configuration.msbuild && configuration.toolset.value.value_or("").starts_with('v');
            if (!affected.contains(project.get()) || configuration.toolset.is(toolset) ||
                (present_toolset(configuration) == nullptr && !is_newer_than_table))
                continue;
            intents.push_back({.subject = Intent::Subject::toolset,
                               .value = toolset,
                               .at = configuration.toolset.origin,
                               .project = project.get(),
                               .configuration = &configuration});
            move_pins(step, *project, configuration, toolset, pins);
        }
    if (const std::size_t changed = step.carry_out(intents, std::move(pins), "set PlatformToolset to " + toolset);
        changed > 0)
        step.outcome.done.push_back(fmt::format("set the toolset of {} to {}", count_of(changed, "project"), toolset));
}

} // namespace cudagen::retargeting
