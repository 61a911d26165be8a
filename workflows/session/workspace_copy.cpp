#include "workflows/session/workspace_copy.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cudagen {
namespace {

std::vector<Target*> changeable_targets(Workspace& workspace) {
    std::vector<Target*> targets;
    for (const auto& project : workspace.projects)
        for (Configuration& configuration : project->configurations)
            for (Target& target : configuration.targets)
                targets.push_back(&target);
    return targets;
}

/// The element of `copies` that stands where `original` does in `originals`.
template <class T>
const T* same_place(const T* original, const std::vector<T>& originals, const std::vector<T>& copies) {
    return original == nullptr ? nullptr : copies.data() + (original - originals.data());
}

} // namespace

Workspace copy_of(const Workspace& workspace) {
    Workspace copy{.build_systems = workspace.build_systems,
                   .solutions = workspace.solutions,
                   .failures = workspace.failures,
                   .notices = workspace.notices};
    std::unordered_map<const Project*, const Project*> copies;
    for (const auto& project : workspace.projects)
        copies[project.get()] = copy.projects.emplace_back(std::make_unique<Project>(*project)).get();
    const auto point_at_copy = [&](auto& link) {
        const Project* project = copies.at(link.project);
        link.configuration = same_place(link.configuration, link.project->configurations, project->configurations);
        link.project = project;
    };
    for (Target* target : changeable_targets(copy)) {
        for (Dependency& dependency : target->dependencies) {
            const Configuration& original = *dependency.configuration;
            point_at_copy(dependency);
            dependency.target = same_place(dependency.target, original.targets, dependency.configuration->targets);
        }
    }
    for (Solution& solution : copy.solutions)
        for (SolutionConfiguration& configuration : solution.configurations)
            std::ranges::for_each(configuration.mappings, point_at_copy);
    return copy;
}

void keep_sources_around(const std::vector<std::string>& files, Workspace& workspace) {
    const std::unordered_set<std::string_view> wanted(files.begin(), files.end());
    const std::vector<Target*> targets = changeable_targets(workspace);
    std::unordered_set<const Target*> builders;
    for (const Target* target : targets)
        if (std::ranges::any_of(target->sources, [&](const Source& source) { return wanted.contains(source.path); }))
            builders.insert(target);
    const auto is_builder = [&](const Dependency& link) { return builders.contains(link.target); };
    std::unordered_set<const Target*> kept;
    for (const Target* target : targets)
        if (const auto members = link_members(*target);
            std::ranges::any_of(members, is_builder) || std::ranges::any_of(target->dependencies, is_builder))
            for (const Dependency& member : members)
                kept.insert(member.target);
    for (Target* target : targets)
        if (!kept.contains(target)) target->sources.clear();
}

} // namespace cudagen
