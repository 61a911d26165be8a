#include "project/workspace_reader.h"

#include "project/cmake/reader.h"
#include "project/discovery.h"
#include "project/solution/reader.h"
#include "project/source/reader.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/strings.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

void note_what_was_passed_over(const DiscoveredFiles& found, const std::string& input, Workspace& workspace) {
    const auto names_of = [&](std::vector<std::string> folders) {
        for (std::string& folder : folders)
            folder = paths::relative(folder, input);
        return join(folders, ", ");
    };
    if (const auto& trees = found.skipped_build_trees; !trees.empty())
        workspace.notices.push_back(
            fmt::format("left out {}: {}", count_of(trees.size(), "CMake build tree"), names_of(trees)));
    if (!found.folders_with_settings.empty())
        workspace.notices.push_back(fmt::format("did not use the {} in {}; name that folder to use it",
                                                settings_file_name, names_of(found.folders_with_settings)));
}

/// link.exe also searches the folder that it runs in, which matters only where a library lies there.
void add_project_folders(Workspace& workspace, FileCache& files) {
    for (const auto& project : workspace.projects) {
        for (Configuration& configuration : project->configurations) {
            for (Target& target : configuration.targets) {
                const auto lies_there = [&](const Entry& library) {
                    const std::string name = library_name(library.text);
                    return (is_sdk_helper_library(name) || find_cuda_library(name) != nullptr) &&
                           !paths::is_absolute(library.text) &&
                           files.find_ignoring_case(paths::resolve(target.folder, library.text));
                };
                if (project->build_system != BuildSystem::cmake &&
                    std::ranges::any_of(target.libraries.entries, lies_there))
                    target.library_folders.entries.push_back({target.folder, Origin::at(target.origin.span)});
            }
        }
    }
}

} // namespace

bool ReadOptions::selects(std::string_view name) const {
    return configuration.empty() || iequals(configuration, name) ||
           iequals(configuration, name.substr(0, name.find('|')));
}

Workspace read_workspace(const std::vector<std::string>& inputs, const ReadOptions& options, FileCache& files) {
    const DiscoveredFiles found = discover(inputs, options, files);
    Workspace workspace;
    if (!inputs.empty()) note_what_was_passed_over(found, inputs.front(), workspace);
    solution::read_projects(found.visual_studio, options, files, workspace);
    cmake::read_projects(found.cmake, options, files, workspace);
    source::read_lone_files(found.lone_sources, options, files, workspace);
    std::ranges::stable_sort(workspace.projects, [](const auto& a, const auto& b) { return a->path < b->path; });

    const auto has_configurations = [](const auto& project) { return !project->configurations.empty(); };
    if (!options.configuration.empty() && workspace.failures.empty() &&
        std::ranges::none_of(workspace.projects, has_configurations))
        throw Error(fmt::format("no project has a configuration named '{}'", options.configuration));
    add_project_folders(workspace, files);
    if (options.read_sources) source::read_sources(options, files, workspace);
    return workspace;
}

} // namespace cudagen
