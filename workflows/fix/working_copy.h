#pragma once

#include "project/edit/planner.h"
#include "support/atomic_write.h"

namespace cudagen {

/// Changes to a tree of files, held in memory until all have been checked.
class WorkingCopy {
public:
    /// Only what lies in an input folder, or in or below the folder of an input file, may be changed.
    WorkingCopy(const FileSystem& below, const std::vector<std::string>& inputs);

    /// The files with the changes laid over them.
    [[nodiscard]] const FileSystem& files() const { return *overlay_; }
    /// A symbolic link counts as the file that it leads to.
    [[nodiscard]] bool may_edit(const std::string& path) const;
    [[nodiscard]] edit::MayEdit permission() const;

    /// Applies edits to files that were read from files(). Throws edit::CannotEdit, and then changes nothing.
    void apply(const std::vector<edit::TextEdit>& edits);

    /// The present bytes of each file that was changed, to give to restore().
    using Snapshot = std::map<std::string, std::string>;
    [[nodiscard]] Snapshot snapshot() const { return overlay_->files(); }
    void restore(const Snapshot& snapshot);

    /// Sorted by path.
    [[nodiscard]] std::vector<FileChange> changes() const;

private:
    std::unique_ptr<MemoryFileSystem> overlay_;
    std::vector<std::string> folders_;
    /// The bytes that each file had when it was first changed.
    Snapshot originals_;
};

} // namespace cudagen
