#include "source/unit.h"

#include <algorithm>
#include <unordered_set>

namespace cudagen::source {
namespace {

bool certainly_calls(const FunctionInUnit& caller, const Word* name) {
    return caller.certain && std::ranges::any_of(caller->calls, [&](const Call& call) {
               return call.name == name && call.certain && !call.of_member;
           });
}

std::vector<std::uint32_t> outlines_with_notable_functions(const Unit& unit) {
    std::vector<std::uint32_t> ids;
    for (const auto& [outline, certain] : unit.files)
        if (certain && !outline->notable.empty()) ids.push_back(outline->id);
    return ids;
}

} // namespace

const OutlineSearch& Unit::search() const {
    std::call_once(search_made_, [&] { search_.emplace(*store, files); });
    return *search_;
}

std::vector<FunctionInUnit> Unit::search_functions(Outline::Table table, const Word* name) const {
    const auto matches = search().find(table, name);
    std::vector<FunctionInUnit> found;
    found.reserve(matches.size());
    for (const auto& [position, index] : matches) {
        const auto& [outline, certain] = files[position];
        found.push_back({this, outline, &outline->functions[index], certain && outline->functions[index].certain});
    }
    return found;
}

std::vector<FunctionInUnit> Unit::notable_functions(FunctionTest wanted) const {
    const OutlineStore::Selection& selection = store->notable_functions(wanted);
    std::vector<FunctionInUnit> found;
    for (const std::uint32_t id : analysis<outlines_with_notable_functions>())
        if (selection.any[id])
            for (const Function* function : selection.functions[id])
                found.push_back({this, &store->outlines()[id], function});
    return found;
}

std::vector<FunctionInUnit> Unit::functions_named(const Word* name) const {
    return search_functions(Outline::Table::functions, name);
}

std::vector<FunctionInUnit> Unit::definitions_of(const Word* name) const {
    std::vector<FunctionInUnit> found = functions_named(name);
    std::erase_if(found, [](const FunctionInUnit& function) { return !function->defined; });
    return found;
}

std::vector<FunctionInUnit> Unit::callers_of(const Word* name) const {
    return search_functions(Outline::Table::callers, name);
}

std::vector<const Global*> Unit::globals_named(const Word* name) const {
    std::vector<const Global*> found;
    for (const auto& [position, index] : search().find(Outline::Table::globals, name))
        found.push_back(&files[position].outline->globals[index]);
    return found;
}

bool Unit::declares(const Word* name) const {
    return search().has(Outline::Table::functions, name) || search().has(Outline::Table::globals, name);
}

bool Unit::is_reached(const FunctionInUnit& function, FunctionTest is_start) const {
    constexpr std::size_t most_visited = 200;
    if (!function.certain) return false;
    if (is_start(*function.function)) return true;
    if (function->is_member) return false;
    std::vector<FunctionInUnit> pending{function};
    std::unordered_set<const Function*> seen;
    for (std::size_t next = 0; next < pending.size() && next < most_visited; ++next) {
        const FunctionInUnit callee = pending[next];
        if (is_start(*callee.function)) return true;
        // A name does not tell which overload, or whose member, is called.
        if (callee->is_member || search().count_definitions(callee->name, 2) != 1) continue;
        for (const FunctionInUnit& caller : callers_of(callee->name))
            if (caller.function != function.function && certainly_calls(caller, callee->name) &&
                seen.insert(caller.function).second)
                pending.push_back(caller);
    }
    return false;
}

bool Unit::is_emitted(const FunctionInUnit& function) const {
    return is_reached(function, [](const Function& start) { return !start.is_local && !start.has_unknown_specifier; });
}

void Unit::for_each_toolkit_call(const std::function<bool(const Word&)>& is_wanted,
                                 const std::function<void(const Function&, const Call&)>& visit) const {
    const auto may_count = [&](const Call& call) {
        const bool of_toolkit = call.name->library != nullptr || call.name->role == Role::runtime_function;
        return of_toolkit && call.certain && !call.of_member && is_wanted(*call.name);
    };
    for (const auto& [outline, certain] : files) {
        if (!certain) continue;
        for (const std::uint32_t index : outline->toolkit_callers) {
            const Function& function = outline->functions[index];
            if (function.runs_on_device() || std::ranges::none_of(function.calls, may_count) ||
                !is_emitted({this, outline, &function, function.certain}))
                continue;
            for (const Call& call : function.calls)
                if (may_count(call) && !declares(call.name)) visit(function, call);
        }
    }
}

} // namespace cudagen::source
