#include "workflows/fix/working_copy.h"

#include "support/environment.h"
#include "support/paths.h"

#include <algorithm>
#include <set>

namespace cudagen {

WorkingCopy::WorkingCopy(const FileSystem& below, const std::vector<std::string>& inputs)
    : overlay_(std::make_unique<MemoryFileSystem>(&below)) {
    folders_.reserve(inputs.size());
    for (const std::string& input : inputs)
        folders_.push_back(
            real_path(below.kind(input) == FileKind::folder ? input : std::string(paths::parent(input))));
}

bool WorkingCopy::may_edit(const std::string& path) const {
    const std::string real = real_path(path);
    return std::ranges::any_of(folders_, [&](const std::string& folder) { return paths::is_inside(real, folder); });
}

edit::MayEdit WorkingCopy::permission() const {
    return [this, known = std::map<std::string, bool>()](const std::string& path) mutable {
        if (!known.contains(path)) known[path] = may_edit(path);
        return known[path];
    };
}

void WorkingCopy::apply(const std::vector<edit::TextEdit>& edits) {
    auto edited = edit::apply_edits(edits);
    for (const edit::TextEdit& edit : edits)
        originals_.try_emplace(edit.span.file->path(), edit.span.file->bytes());
    for (auto& [path, bytes] : edited)
        overlay_->put(path, std::move(bytes));
}

void WorkingCopy::restore(const Snapshot& snapshot) {
    for (const auto& [path, original] : originals_) {
        const auto kept = snapshot.find(path);
        overlay_->put(path, kept != snapshot.end() ? kept->second : original);
    }
}

std::vector<FileChange> WorkingCopy::changes() const {
    std::vector<FileChange> changes;
    // A file that was reached by two names is written once.
    std::set<std::string> written;
    for (const auto& [path, bytes] : overlay_->files())
        if (bytes != originals_.at(path) && written.insert(real_path(path)).second)
            changes.push_back({path, originals_.at(path), bytes});
    return changes;
}

} // namespace cudagen
