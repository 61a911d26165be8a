#include "workflows/session/workspace_reader.h"

#include "formats/registry.h"
#include "linter/settings/settings.h"
#include "source/reader.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/session/discovery.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

std::string folder_names(const std::vector<std::string>& folders, const std::string& input) {
    return join(transformed(folders, [&](const std::string& folder) { return paths::relative(folder, input); }), ", ");
}

void note_what_was_passed_over(const DiscoveredFiles& found, const std::string& input, Workspace& workspace) {
    for (const auto& [system, trees] : found.skipped_build_trees)
        workspace.notices.push_back(fmt::format("left out {}: {}",
                                                count_of(trees.size(), fmt::format("{} build tree", system)),
                                                folder_names(trees, input)));
    if (!found.inventory.folders_with_settings.empty())
        workspace.notices.push_back(unused_settings_notice(found.inventory, input));
}

} // namespace

std::string unused_settings_notice(const Inventory& inventory, const std::string& input) {
    return fmt::format("did not use the {0} in {1}; name that folder, or for lint write 'nested = true' in a {0} above",
                       settings_file_name, folder_names(inventory.folders_with_settings, input));
}

Workspace read_workspace(const std::vector<std::string>& inputs, const ReadOptions& options, FileCache& files) {
    Inventory inventory;
    return read_workspace(inputs, options, files, inventory);
}

Workspace read_workspace(const std::vector<std::string>& inputs, const ReadOptions& options, FileCache& files,
                         Inventory& inventory) {
    DiscoveredFiles found = discover(inputs, options, files);
    Workspace workspace{.build_systems = build_systems()};
    if (!inputs.empty()) note_what_was_passed_over(found, inputs.front(), workspace);
    inventory = std::move(found.inventory);
    const auto read = [&](const DiscoveredFiles::ByBuildSystem& paths) {
        for (std::size_t i = 0; i < build_systems().size(); ++i)
            build_systems()[i]->read(paths[i], options, files, workspace);
    };
    read(found.by_build_system);
    for (const auto& [role, paths] : found.second_choices)
        if (workspace.projects.empty() && workspace.failures.empty()) read(paths);
    std::ranges::stable_sort(workspace.projects, [](const auto& a, const auto& b) { return a->path < b->path; });

    const auto has_configurations = [](const auto& project) { return !project->configurations.empty(); };
    if (!inputs.empty() && !options.configuration.empty() && workspace.failures.empty() &&
        std::ranges::none_of(workspace.projects, has_configurations))
        throw Error(fmt::format("no project has a configuration named '{}'", options.configuration));
    if (options.read_sources) source::read_sources(options, files, workspace);
    return workspace;
}

} // namespace cudagen
