#include "workflows/fix/round.h"

#include <algorithm>

namespace cudagen {

bool Round::clashes(const edit::TextEdit& edit) const {
    const auto file = taken_.find(edit.span.file);
    if (file == taken_.end()) return false;
    const auto first = file->second.lower_bound(edit.span.begin);
    const auto last = std::find_if(first, file->second.end(),
                                   [&](const auto& other) { return other.second.span.begin > edit.span.end; });
    return first != last && std::none_of(first, last, [&](const auto& other) { return other.second == edit; });
}

bool Round::add(PlannedFix fix) {
    if (std::ranges::any_of(fix.edits, [&](const edit::TextEdit& edit) { return clashes(edit); })) return false;
    for (const edit::TextEdit& edit : fix.edits)
        taken_[edit.span.file].emplace(edit.span.end, edit);
    fixes_.push_back(std::move(fix));
    return true;
}

std::vector<edit::TextEdit> Round::edits() const {
    std::vector<edit::TextEdit> all;
    for (const PlannedFix& fix : fixes_)
        all.insert(all.end(), fix.edits.begin(), fix.edits.end());
    return all;
}

} // namespace cudagen
