#include "model/model.h"

#include "support/collections.h"
#include "toolkit/toolkits.h"

#include <algorithm>
#include <unordered_set>

namespace cudagen {

bool Target::compiles_cuda() const { return has_item(sources, Compiler::nvcc, &Source::compiler); }

const Toolkit* ToolkitUse::facts() const { return find_toolkit(version); }

std::vector<PlacedTarget> all_targets(const Workspace& workspace) {
    std::vector<PlacedTarget> all;
    for (const auto& project : workspace.projects)
        for (const Configuration& configuration : project->configurations)
            for (const Target& target : configuration.targets)
                all.push_back({*project, configuration, target});
    return all;
}

bool is_without_nvcc(const Source& source) { return source.compiler == Compiler::host && !source.options->is_of_nvcc; }

std::vector<Dependency> link_members(const Target& target) {
    std::vector<Dependency> members{{.target = &target, .origin = target.origin}};
    std::unordered_set<const Target*> seen{&target};
    for (std::size_t next = 0; next < members.size(); ++next) {
        for (Dependency dependency : members[next].target->dependencies) {
            const bool has_own_link = dependency.target->is_linked() || dependency.target->kind == TargetKind::utility;
            if (!dependency.links || has_own_link || !seen.insert(dependency.target).second) continue;
            dependency.certain =
                dependency.certain && members[next].certain && dependency.target->kind != TargetKind::unknown;
            members.push_back(dependency);
        }
    }
    return members;
}

bool any_uses_cuda(std::span<const Dependency> members) {
    return std::ranges::any_of(members, [](const Dependency& member) {
        return member.configuration != nullptr && member.configuration->uses_cuda;
    });
}

bool concerns_cuda(const Configuration& configuration) {
    const auto links_cuda = [](const Target& target) { return any_uses_cuda(link_members(target)); };
    return configuration.uses_cuda || std::ranges::any_of(configuration.targets, links_cuda);
}

} // namespace cudagen
