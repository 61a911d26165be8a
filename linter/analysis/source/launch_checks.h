#pragma once

#include "project/source/outline/outline_store.h"

#include <unordered_map>
#include <unordered_set>

namespace cudagen::source {

/// How many calls deep a check of a launch is looked for, among callees and among callers.
inline constexpr int deepest_check = 6;

bool reads_last_error(const Call& call);
/// For a macro or function that is not in view.
bool is_named_like_check(std::string_view name);
/// False for a launch and for the runtime's own functions.
bool may_hide_check(const Call& call);

/// Where checks of launches are in all the code that was read. Any one program has only a part of that code, so
/// this tells where its search need not go.
class CheckMap {
public:
    static CheckMap of(const OutlineStore& store);

    /// Whether a call of that name may reach a check through at most `levels` functions.
    [[nodiscard]] bool may_reach_check(const Word* name, int levels) const;
    /// Whether the function itself reads the last error, in this configuration or another.
    [[nodiscard]] bool checks(const Function& function) const { return checking_.contains(&function); }
    /// The names that the function calls and that may reach a check, the nearest to one first.
    [[nodiscard]] std::span<const Word* const> leads_of(const Function& function) const;

private:
    void find_checks(const OutlineStore& store, std::vector<const Word*>& names);

    std::unordered_set<const Function*> checking_;
    /// 1 for a name that may itself be a check.
    std::unordered_map<const Word*, int> levels_;
    std::unordered_map<const Function*, std::vector<const Word*>> leads_;
};

} // namespace cudagen::source
