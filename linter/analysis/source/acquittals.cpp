#include "linter/analysis/source/acquittals.h"

#include <algorithm>

namespace cudagen::source {

bool Acquittals::has(const FunctionInUnit& function) {
    const std::scoped_lock lock(mutex_);
    std::vector<Inquiry>& grounds = grounds_[function.function];
    const auto holding = std::ranges::find_if(
        grounds, [&](const Inquiry& inquiry) { return inquiry.is_answered_alike_by(*function.unit); });
    if (holding == grounds.end()) return false;
    std::rotate(grounds.begin(), holding, holding + 1);
    return true;
}

void Acquittals::judge(const FunctionInUnit& function, const std::function<bool()>& finds_something) {
    // A source's own functions are in few units.
    if (function.outline == function.unit->files.front().outline) {
        finds_something();
        return;
    }
    if (has(function)) return;
    bool found = false;
    Inquiry inquiry = Inquiry::during(*function.unit, [&] { found = finds_something(); });
    if (found) return;
    const std::scoped_lock lock(mutex_);
    std::vector<Inquiry>& grounds = grounds_[function.function];
    if (constexpr std::size_t most_grounds = 4; grounds.size() == most_grounds) grounds.pop_back();
    grounds.insert(grounds.begin(), std::move(inquiry));
}

} // namespace cudagen::source
