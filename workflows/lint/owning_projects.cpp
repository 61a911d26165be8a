#include "workflows/lint/owning_projects.h"

#include "linter/settings/settings.h"
#include "project/workspace_reader.h"
#include "support/paths.h"
#include "support/strings.h"

#include <algorithm>
#include <set>

namespace cudagen {
namespace {

bool is_cmake_part(std::string_view path) {
    return paths::has_extension(path, ".cmake") ||
           is_one_of_ignoring_case(paths::filename(path), {"CMakePresets.json", "CMakeUserPresets.json"});
}

bool is_msbuild_part(std::string_view path) {
    return is_one_of_ignoring_case(paths::extension(path), {".props", ".targets", ".vsprops", ".vcxitems"});
}

/// The project files in the folders above a file, up to the root of its repository.
void add_candidates(const std::string& path, FileCache& files, std::set<std::string>& candidates) {
    for (std::string folder(paths::parent(path));; folder = paths::parent(folder)) {
        bool is_top = paths::parent(folder) == folder;
        for (const FolderEntry& entry : files.list(folder)) {
            is_top = is_top || is_one_of(entry.name, {".git", ".hg"});
            const bool is_project =
                iequals(entry.name, "CMakeLists.txt") ||
                is_one_of_ignoring_case(paths::extension(entry.name), {".vcxproj", ".vcproj", ".sln", ".slnx"});
            if (is_project && entry.kind == FileKind::file) candidates.insert(paths::resolve(folder, entry.name));
        }
        if (is_top) return;
    }
}

bool lists(const Project& project, const std::string& path) {
    for (const Configuration& configuration : project.configurations)
        for (const Target& target : configuration.targets)
            if (std::ranges::find(target.sources, path, &Source::path) != target.sources.end()) return true;
    return false;
}

/// For a file that projects reach without listing it: those in the nearest folder that has any, or below it.
std::vector<std::string> nearest_projects(const Workspace& workspace, const std::string& path) {
    std::vector<std::string> found;
    for (std::string_view folder = paths::parent(path); found.empty(); folder = paths::parent(folder)) {
        for (const auto& project : workspace.projects) {
            const bool is_cmake = project->build_system == BuildSystem::cmake;
            if (paths::is_inside(project->path, folder) && !(is_cmake ? is_msbuild_part(path) : is_cmake_part(path)))
                found.push_back(project->path);
        }
        for (const ReadFailure& failure : workspace.failures)
            if (failure.kind == ReadFailure::Kind::unreadable && paths::is_inside(failure.project, folder))
                found.push_back(failure.project);
        if (paths::parent(folder) == folder) break;
    }
    return found;
}

std::vector<std::string> owners_of(const Workspace& workspace, const std::string& path) {
    std::vector<std::string> owners;
    for (const auto& project : workspace.projects)
        if (lists(*project, path)) owners.push_back(project->path);
    if (!owners.empty()) return owners;
    if (!is_code_file(path)) return nearest_projects(workspace, path);
    if (is_one_of_ignoring_case(paths::extension(path), {".cu", ".c", ".cc", ".cpp", ".cxx"})) return {path};
    owners = nearest_projects(workspace, path);
    return owners.empty() ? std::vector{path} : owners;
}

} // namespace

bool is_code_file(std::string_view path) {
    return is_one_of_ignoring_case(paths::extension(path),
                                   {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"});
}

std::vector<std::string> with_owning_projects(const std::vector<std::string>& inputs, ReadOptions options,
                                              FileCache& files) {
    std::vector<std::string> result;
    std::vector<std::string> parts;
    std::set<std::string> candidates;
    for (const std::string& input : inputs) {
        const bool is_part = is_code_file(input) || is_cmake_part(input) || is_msbuild_part(input) ||
                             paths::filename(input) == settings_file_name;
        (is_part && files.kind(input) == FileKind::file ? parts : result).push_back(input);
    }
    for (const std::string& part : parts)
        add_candidates(part, files, candidates);
    options.read_sources = false;
    options.configuration.clear();
    const Workspace workspace =
        candidates.empty() ? Workspace{} : read_workspace({candidates.begin(), candidates.end()}, options, files);
    for (const std::string& part : parts)
        std::ranges::move(owners_of(workspace, part), std::back_inserter(result));
    return result;
}

} // namespace cudagen
