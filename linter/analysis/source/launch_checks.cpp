#include "linter/analysis/source/launch_checks.h"

#include "support/strings.h"

#include <algorithm>
#include <utility>

namespace cudagen::source {

bool reads_last_error(const Call& call) {
    return call.result_used && (call.is("cudaGetLastError") || call.is("cudaPeekAtLastError"));
}

bool is_named_like_check(std::string_view name) {
    return (icontains(name, "check") || icontains(name, "error") || icontains(name, "chk")) &&
           !is_one_of(name, {"perror", "strerror", "ferror", "runtime_error", "logic_error", "checkCudaErrors"});
}

bool may_hide_check(const Call& call) { return !call.is_launch() && call.name->role != Role::runtime_function; }

void CheckMap::find_checks(const OutlineStore& store, std::vector<const Word*>& names) {
    const auto add = [&](const Word* name) {
        if (levels_.emplace(name, 1).second) names.push_back(name);
    };
    std::unordered_set<const Word*> called;
    for (const Outline& outline : store.outlines()) {
        const auto add_function = [&](const Function& function) {
            checking_.insert(&function);
            add(function.name);
        };
        for (const std::uint32_t index : outline.toolkit_callers)
            if (std::ranges::any_of(outline.functions[index].calls, reads_last_error))
                add_function(outline.functions[index]);
        if (!outline.functions.empty() && outline.gap_mentions(0, UINT32_MAX, "LastError"))
            for (const Function& function : outline.functions)
                if (outline.gap_mentions(function.where.begin, function.end, "LastError")) add_function(function);
        const Word* previous = nullptr;
        for (const auto& [name, caller] : outline.keys(Outline::Table::callers))
            if (name != std::exchange(previous, name) && called.insert(name).second && is_named_like_check(name->text))
                add(name);
    }
}

CheckMap CheckMap::of(const OutlineStore& store) {
    CheckMap map;
    std::vector<const Word*> names;
    map.find_checks(store, names);
    for (int level = 2; level <= deepest_check; ++level) {
        // The store's order is not fixed, and that of the leads must be.
        std::ranges::sort(names, {}, &Word::text);
        for (const Word* name : std::exchange(names, {})) {
            const auto calls_it = [&](const Call& call) { return call.name == name && may_hide_check(call); };
            for (const std::uint32_t id : store.ids_naming(Outline::Table::callers, name)) {
                const Outline& outline = store.outlines()[id];
                for (const Outline::Key& key : outline.find(Outline::Table::callers, name)) {
                    const Function& caller = outline.functions[key.index];
                    if (std::ranges::none_of(caller.calls, calls_it)) continue;
                    map.leads_[&caller].push_back(name);
                    if (map.levels_.emplace(caller.name, level).second) names.push_back(caller.name);
                }
            }
        }
    }
    return map;
}

bool CheckMap::may_reach_check(const Word* name, int levels) const {
    const auto found = levels_.find(name);
    return found != levels_.end() && found->second <= levels;
}

std::span<const Word* const> CheckMap::leads_of(const Function& function) const {
    const auto found = leads_.find(&function);
    return found != leads_.end() ? std::span<const Word* const>(found->second) : std::span<const Word* const>();
}

} // namespace cudagen::source
