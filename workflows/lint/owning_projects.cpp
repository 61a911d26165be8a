#include "workflows/lint/owning_projects.h"

#include "linter/settings/settings.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/session/discovery.h"

#include <algorithm>
#include <set>

namespace cudagen {
namespace {

/// The project files in the folders above a file, up to the root of its repository.
void add_candidates(const std::string& path, FileCache& files, std::set<std::string>& candidates) {
    for (std::string folder(paths::parent(path));; folder = paths::parent(folder)) {
        bool is_top = paths::parent(folder) == folder;
        for (const FolderEntry& entry : files.list(folder)) {
            is_top = is_top || is_one_of(entry.name, {".git", ".hg"});
            if (has_role(entry.name, FileRole::project) && entry.kind == FileKind::file)
                candidates.insert(paths::resolve(folder, entry.name));
        }
        if (is_top) return;
    }
}

/// For a file that projects reach without listing it: those in the nearest folder that has any, or below it.
std::vector<std::string> nearest_projects(const Workspace& workspace, const std::string& path) {
    std::vector<std::string> found;
    for (std::string_view folder = paths::parent(path); found.empty(); folder = paths::parent(folder)) {
        for (const auto& project : workspace.projects) {
            const bool may_use_it =
                !has_role(path, FileRole::part) || project->build_system->role_of(path) == FileRole::part;
            if (paths::is_inside(project->path, folder) && may_use_it) found.push_back(project->path);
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
    for (const auto& [project, configuration, target] : all_targets(workspace))
        if (has_item(target.sources, path, &Source::path)) add_unique(owners, project.path);
    if (!owners.empty()) return owners;
    if (!is_code_file(path)) return nearest_projects(workspace, path);
    if (is_compiled_file(path)) return {path};
    owners = nearest_projects(workspace, path);
    return owners.empty() ? std::vector{path} : owners;
}

bool holds_only(const Workspace& workspace, const std::vector<std::string>& projects) {
    std::set<std::string_view> held;
    for (const auto& project : workspace.projects)
        if (project->requested) held.insert(project->path);
    return workspace.failures.empty() && std::ranges::none_of(workspace.solutions, &Solution::requested) &&
           held == std::set<std::string_view>(projects.begin(), projects.end());
}

} // namespace

std::vector<std::string> with_owning_projects(const std::vector<std::string>& inputs, ReadOptions options,
                                              Session& session) {
    FileCache files(session.files());
    std::vector<std::string> result;
    std::vector<std::string> parts;
    std::set<std::string> candidates;
    for (const std::string& input : inputs) {
        const bool is_part =
            is_code_file(input) || has_role(input, FileRole::part) || paths::filename(input) == settings_file_name;
        (is_part && files.kind(input) == FileKind::file ? parts : result).push_back(input);
    }
    for (const std::string& part : parts)
        add_candidates(part, files, candidates);
    options.read_sources = false;
    options.configuration.clear();
    const Reading around = session.read({candidates.begin(), candidates.end()}, options);
    for (const std::string& part : parts)
        std::ranges::move(owners_of(around.workspace, part), std::back_inserter(result));
    // Named in the same way, they need not be evaluated again.
    return holds_only(around.workspace, result) ? around.inputs : result;
}

} // namespace cudagen
