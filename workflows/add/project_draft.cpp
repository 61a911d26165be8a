#include "workflows/add/project_draft.h"

#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen {

ProjectDraft::ProjectDraft(std::string path, const FileSystem& disk_files)
    : path_(std::move(path)), created_(&disk_files), edited_(created_, {path_}) {
    read();
}

void ProjectDraft::read() {
    workspace_ = {};
    project_ = nullptr;
    cache_ = std::make_unique<FileCache>(edited_.files());
    workspace_ = read_workspace({path_}, {.read_sources = false}, *cache_);
    for (const auto& project : workspace_.projects)
        if (project->requested && (project_ == nullptr || project->path == path_)) project_ = project.get();
    if (project_ != nullptr) return;
    if (workspace_.failures.empty()) throw Error(path_ + ": there is no C++ project in it");
    throw Error(fmt::format("{}: {}", workspace_.failures.front().project, workspace_.failures.front().message));
}

std::optional<std::string> ProjectDraft::find(const std::string& path) const {
    if (created_.kind(path) != FileKind::missing) return path;
    return cache_->find_ignoring_case(path);
}

void ProjectDraft::apply(const std::vector<Intent>& intents) {
    if (intents.empty()) return;
    const auto may_edit = [&](const std::string& file) {
        return editor().shares_imported_files ? istarts_with(file, project_->path) : edited_.may_edit(file);
    };
    edited_.apply(edit::Planner(workspace_, *cache_, may_edit).plan(intents));
    read();
}

std::vector<FileChange> ProjectDraft::changes() const {
    std::vector<FileChange> changes = edited_.changes();
    for (const auto& [path, bytes] : created_.files())
        changes.push_back({path, std::nullopt, bytes});
    return changes;
}

} // namespace cudagen
