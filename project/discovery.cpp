#include "project/discovery.h"

#include "support/error.h"
#include "support/paths.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

bool is_visual_studio_file(std::string_view name) {
    return is_one_of_ignoring_case(paths::extension(name), {".vcxproj", ".vcproj", ".sln", ".slnx"});
}

bool is_cmake_file(std::string_view name) { return iequals(paths::filename(name), "CMakeLists.txt"); }

bool is_source_file(std::string_view name) {
    return is_one_of_ignoring_case(paths::extension(name),
                                   {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"});
}

bool is_excluded(const std::string& path, const ReadOptions& options) {
    return std::ranges::any_of(options.excludes,
                               [&](const std::string& pattern) { return paths::matches_glob(path, pattern, false); });
}

/// Takes note of what a subfolder holds. False for a build tree, which is not searched.
bool enter_subfolder(const std::string& folder, FileCache& files, DiscoveredFiles& found) {
    const auto has = [&](std::string_view name) {
        return std::ranges::binary_search(files.list(folder), name, {}, &FolderEntry::name);
    };
    // A build made inside the source folder leaves a cache too, and that folder has to be searched.
    if (has("CMakeCache.txt") && !has("CMakeLists.txt")) {
        found.skipped_build_trees.push_back(folder);
        return false;
    }
    if (has(settings_file_name)) found.folders_with_settings.push_back(folder);
    return true;
}

void search_folder(const std::string& root, const ReadOptions& options, FileCache& files, DiscoveredFiles& found) {
    const std::size_t projects_before = found.visual_studio.size() + found.cmake.size();
    std::vector<std::string> cuda_sources;
    std::vector<std::string> pending{root};
    while (!pending.empty()) {
        const std::string folder = std::move(pending.back());
        pending.pop_back();
        if (folder != root && !enter_subfolder(folder, files, found)) continue;
        for (const FolderEntry& entry : files.list(folder)) {
            std::vector<std::string>* list = nullptr;
            if (entry.kind == FileKind::folder)
                list = entry.is_link || is_one_of(entry.name, {".git", ".hg", ".svn", ".vs"}) ? nullptr : &pending;
            else if (is_visual_studio_file(entry.name)) list = &found.visual_studio;
            else if (is_cmake_file(entry.name)) list = &found.cmake;
            else if (paths::has_extension(entry.name, ".cu")) list = &cuda_sources;
            if (list == nullptr) continue;
            std::string path = folder + (folder.ends_with('/') ? "" : "/") + entry.name;
            if (!is_excluded(path, options)) list->push_back(std::move(path));
        }
    }
    if (found.visual_studio.size() + found.cmake.size() > projects_before) return;
    if (cuda_sources.empty())
        throw Error(fmt::format(
            "no project in {}: it holds no .vcxproj, .vcproj, .sln, .slnx, CMakeLists.txt or .cu file", root));
    found.lone_sources.insert(found.lone_sources.end(), cuda_sources.begin(), cuda_sources.end());
}

} // namespace

DiscoveredFiles discover(const std::vector<std::string>& inputs, const ReadOptions& options, FileCache& files) {
    DiscoveredFiles found;
    for (const std::string& input : inputs) {
        const FileKind kind = files.file_system().kind(input);
        if (kind == FileKind::missing) throw Error(fmt::format("{}: no such file or folder", input));
        if (kind == FileKind::folder) search_folder(input, options, files, found);
        else if (is_visual_studio_file(input)) found.visual_studio.push_back(input);
        else if (is_cmake_file(input)) found.cmake.push_back(input);
        else if (is_source_file(input)) found.lone_sources.push_back(input);
        else throw Error(fmt::format("{}: not a project, a solution, a CMakeLists.txt or a source file", input));
    }
    for (auto* list : {&found.visual_studio, &found.cmake, &found.lone_sources, &found.skipped_build_trees,
                       &found.folders_with_settings}) {
        std::ranges::sort(*list);
        list->erase(std::ranges::unique(*list).begin(), list->end());
    }
    return found;
}

} // namespace cudagen
