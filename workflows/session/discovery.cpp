#include "workflows/session/discovery.h"

#include "formats/registry.h"
#include "linter/settings/settings.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

/// Takes note of what a subfolder holds. False for a build tree, which is not searched.
bool enter_subfolder(const std::string& folder, FileCache& files, DiscoveredFiles& found) {
    for (const BuildSystem* system : build_systems()) {
        if (system->is_build_tree == nullptr || !system->is_build_tree(folder, files)) continue;
        found.skipped_build_trees[system->name].push_back(folder);
        return false;
    }
    if (std::ranges::binary_search(files.list(folder), settings_file_name, {}, &FolderEntry::name))
        found.inventory.folders_with_settings.push_back(folder);
    return true;
}

struct RecognisedFile {
    FileRole role = FileRole::none;
    std::size_t build_system = 0;
    std::string path;
};

/// The role is `none` for a file that cannot be read on its own.
RecognisedFile recognise(std::string path) {
    const auto systems = build_systems();
    for (std::size_t i = 0; i < systems.size(); ++i)
        if (const FileRole role = systems[i]->role_of(path); role != FileRole::none && role != FileRole::part)
            return {role, i, std::move(path)};
    return {};
}

std::string readable_file_names() {
    const auto names_of = [](const BuildSystem* system) { return std::string(system->file_names); };
    return join_in_words(transformed(build_systems(), names_of), "or");
}

/// The build system that a file belongs to, among those that cudagen does not read; empty for any other file.
std::string_view foreign_build_system(std::string_view name) {
    static const std::map<std::string_view, std::string_view> systems{
        {"meson.build", "Meson"},
        {"setup.py", "setuptools without PyTorch's CUDAExtension"},
        {"BUILD", "Bazel"},
        {"BUILD.bazel", "Bazel"},
        {"xmake.lua", "xmake"},
        {"SConstruct", "SCons"},
        {"SConscript", "SCons"},
        {"premake4.lua", "Premake"},
        {"premake5.lua", "Premake"},
        {"BUILD.gn", "GN"},
        {"BUCK", "Buck"},
        {"Makefile.am", "Automake"},
        {"wscript", "Waf"},
        {"build.rs", "Cargo"},
        {"build.zig", "Zig"},
        {".pro", "qmake"},
        {".gyp", "GYP"},
        {".cproject", "Eclipse"}};
    for (const std::string_view key : {name, paths::extension(name)})
        if (const auto found = systems.find(key); found != systems.end()) return found->second;
    return {};
}

void add_to_inventory(const std::string& path, const ReadOptions& options, Inventory& inventory) {
    const auto describes_build = [&](const BuildSystem* system) {
        const FileRole role = system->role_of(path);
        return role == FileRole::project || role == FileRole::part;
    };
    const bool is_build_file = !is_code_file(path) && std::ranges::any_of(build_systems(), describes_build);
    const std::string_view foreign = foreign_build_system(paths::filename(path));
    if ((!is_cuda_source(path) && !is_build_file && foreign.empty()) || is_excluded(path, options)) return;
    if (is_cuda_source(path)) inventory.cuda_files.push_back(path);
    else if (is_build_file) inventory.build_files.push_back(path);
    else inventory.foreign_build_files.emplace(path, foreign);
}

/// The files under a folder, whatever their kind.
std::vector<std::string> files_under(const std::string& root, const ReadOptions& options, FileCache& files,
                                     DiscoveredFiles& found) {
    std::vector<std::string> all;
    std::vector<std::string> pending{root};
    while (!pending.empty()) {
        const std::string folder = std::move(pending.back());
        pending.pop_back();
        if (folder != root && !enter_subfolder(folder, files, found)) continue;
        if (std::string cause = files.list(folder).empty() ? files.file_system().listing_failure(folder) : "";
            !cause.empty())
            found.inventory.unlisted_folders.emplace(folder, std::move(cause));
        for (const FolderEntry& entry : files.list(folder)) {
            std::string path = folder + (folder.ends_with('/') ? "" : "/") + entry.name;
            if (entry.kind != FileKind::folder) all.push_back(std::move(path));
            else if (!entry.is_link && !is_one_of(entry.name, {".git", ".hg", ".svn", ".vs"}) &&
                     !is_excluded(path, options))
                pending.push_back(std::move(path));
        }
    }
    return all;
}

[[noreturn]] void refuse_empty_folder(const std::string& root, const Inventory& inventory) {
    for (const auto& [folder, cause] : inventory.unlisted_folders)
        if (paths::is_inside(folder, root)) throw Error(fmt::format("{} cannot be listed: {}", folder, cause));
    throw NoProject(fmt::format("no project in {}: it holds no {} file", root, readable_file_names()));
}

void search_folder(const std::string& root, const ReadOptions& options, FileCache& files, DiscoveredFiles& found) {
    std::map<FileRole, std::vector<RecognisedFile>> by_role;
    for (std::string& path : files_under(root, options, files, found)) {
        add_to_inventory(path, options, found.inventory);
        if (RecognisedFile file = recognise(std::move(path));
            file.role != FileRole::none && file.role != FileRole::named_only && !is_excluded(file.path, options))
            by_role[file.role].push_back(std::move(file));
    }
    if (by_role.empty()) refuse_empty_folder(root, found.inventory);
    for (auto& [role, recognised] : by_role) {
        auto& lists = role == by_role.begin()->first ? found.by_build_system : found.second_choices[role];
        lists.resize(build_systems().size());
        for (RecognisedFile& file : recognised)
            lists[file.build_system].push_back(std::move(file.path));
    }
}

} // namespace

bool has_role(std::string_view path, FileRole role) {
    return std::ranges::any_of(build_systems(),
                               [&](const BuildSystem* system) { return system->role_of(path) == role; });
}

bool is_excluded(const std::string& path, const ReadOptions& options) {
    return std::ranges::any_of(options.excludes,
                               [&](const std::string& pattern) { return paths::matches_glob(path, pattern, false); });
}

DiscoveredFiles discover(const std::vector<std::string>& inputs, const ReadOptions& options, FileCache& files) {
    DiscoveredFiles found;
    found.by_build_system.resize(build_systems().size());
    for (const std::string& input : inputs) {
        const FileKind kind = files.file_system().kind(input);
        if (kind == FileKind::missing) throw Error(fmt::format("{}: no such file or folder", input));
        if (kind == FileKind::folder) search_folder(input, options, files, found);
        else if (const RecognisedFile file = recognise(input); file.role != FileRole::none)
            found.by_build_system[file.build_system].push_back(input);
        else throw Error(fmt::format("{}: not a project, a solution, a CMakeLists.txt or a source file", input));
    }
    std::ranges::for_each(found.by_build_system, sort_unique<std::string>);
    for (auto& [role, lists] : found.second_choices)
        std::ranges::for_each(lists, sort_unique<std::string>);
    sort_unique(found.inventory.cuda_files);
    sort_unique(found.inventory.build_files);
    for (auto& [system, trees] : found.skipped_build_trees)
        sort_unique(trees);
    sort_unique(found.inventory.folders_with_settings);
    return found;
}

} // namespace cudagen
