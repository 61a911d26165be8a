#include "workflows/fix/round.h"

#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen {

bool Round::has(const edit::TextEdit& edit) const {
    const auto file = taken_.find(edit.span.file);
    if (file == taken_.end()) return false;
    const auto [first, last] = file->second.equal_range(edit.span.end);
    return std::any_of(first, last, [&](const auto& other) { return other.second == edit; });
}

bool Round::clashes(const edit::TextEdit& edit) const {
    const auto file = taken_.find(edit.span.file);
    if (file == taken_.end() || has(edit)) return false;
    const auto first = file->second.lower_bound(edit.span.begin);
    return first != file->second.end() && first->second.span.begin <= edit.span.end;
}

bool Round::add(PlannedFix fix) {
    if (std::ranges::any_of(fix.edits, [&](const edit::TextEdit& edit) { return clashes(edit); })) return false;
    for (const edit::TextEdit& edit : fix.edits)
        if (!has(edit)) taken_[edit.span.file].emplace(edit.span.end, edit);
    for (const std::string& project : fix.finding->projects)
        by_project_[project].push_back(fix.finding);
    fixes_.push_back(std::move(fix));
    return true;
}

std::vector<edit::TextEdit> Round::edits() const {
    std::vector<edit::TextEdit> all;
    for (const PlannedFix& fix : fixes_)
        append_all(all, fix.edits);
    return all;
}

std::vector<Intent> Round::intents() const {
    std::vector<Intent> all;
    for (const PlannedFix& fix : fixes_)
        append_all(all, fix.intents);
    return all;
}

std::vector<const SourceFile*> Round::files() const {
    return transformed(taken_, [](const auto& edits) { return edits.first; });
}

std::vector<const Finding*> Round::fixes_near(std::string_view project) const {
    if (const auto own = by_project_.find(project); own != by_project_.end()) return own->second;
    std::vector<const Finding*> nearest;
    for (std::string_view folder = project; nearest.empty();) {
        folder = paths::parent(folder) == folder ? "" : paths::parent(folder);
        for (const PlannedFix& fix : fixes_)
            if (fix.edits.front().span.file->path().starts_with(folder)) nearest.push_back(fix.finding);
    }
    return nearest;
}

} // namespace cudagen
