#pragma once

#include "model/build_system.h"
#include "model/edit/editor.h"
#include "workflows/session/session.h"
#include "workflows/session/workspace_reader.h"

namespace cudagen {

/// A project with edits that are not on the disk yet. Each edit is read back, so that the next can build on it.
class ProjectDraft {
public:
    /// Throws an Error if the project cannot be read.
    ProjectDraft(std::string path, const FileSystem& disk_files);

    /// Valid until the next edit.
    [[nodiscard]] const Project& project() const { return *project_; }
    [[nodiscard]] const edit::Editor& editor() const { return *project_->build_system->editor; }
    /// The true spelling of a file that exists or was created; nothing for any other.
    [[nodiscard]] std::optional<std::string> find(const std::string& path) const;

    void create(const std::string& path, std::string bytes) { created_.put(path, std::move(bytes)); }
    void apply(const std::vector<Intent>& intents);

    [[nodiscard]] std::vector<FileChange> changes() const;

private:
    void read();

    std::string path_;
    /// The disk with the new files laid over it.
    MemoryFileSystem created_;
    Session edited_;
    std::unique_ptr<FileCache> cache_;
    Workspace workspace_;
    const Project* project_ = nullptr;
};

} // namespace cudagen
