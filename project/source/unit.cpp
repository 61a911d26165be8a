#include "project/source/unit.h"

#include <algorithm>
#include <unordered_set>

namespace cudagen::source {
namespace {

std::vector<FunctionInUnit> search_files(const Unit& unit, Outline::Search search, const Word* name) {
    std::vector<FunctionInUnit> found;
    for (const auto& [outline, certain] : unit.files) {
        for (const Outline::Key& key : std::invoke(search, *outline, name)) {
            const Function& function = outline->functions[key.index];
            found.push_back({&unit, outline.get(), &function, certain && function.certain});
        }
    }
    return found;
}

bool certainly_calls(const FunctionInUnit& caller, const Word* name) {
    return caller.certain && std::ranges::any_of(caller->calls, [&](const Call& call) {
               return call.name == name && call.certain && !call.of_member;
           });
}

std::vector<FunctionInUnit> find_notable(const Unit& unit) {
    std::vector<FunctionInUnit> found;
    for (const auto& [outline, certain] : unit.files)
        for (const std::uint32_t index : outline->notable)
            if (certain) found.push_back({&unit, outline.get(), &outline->functions[index]});
    return found;
}

} // namespace

const std::vector<FunctionInUnit>& Unit::notable_functions() const { return analysis<find_notable>(); }

std::vector<FunctionInUnit> Unit::functions_named(const Word* name) const {
    return search_files(*this, &Outline::functions_named, name);
}

std::vector<FunctionInUnit> Unit::definitions_of(const Word* name) const {
    std::vector<FunctionInUnit> found = functions_named(name);
    std::erase_if(found, [](const FunctionInUnit& function) { return !function->defined; });
    return found;
}

std::vector<FunctionInUnit> Unit::callers_of(const Word* name) const {
    return search_files(*this, &Outline::callers_of, name);
}

std::vector<const Global*> Unit::globals_named(const Word* name) const {
    std::vector<const Global*> found;
    for (const IncludedFile& included : files)
        for (const Outline::Key& key : included.outline->globals_named(name))
            found.push_back(&included.outline->globals[key.index]);
    return found;
}

bool Unit::declares(const Word* name) const {
    return std::ranges::any_of(files, [&](const IncludedFile& included) {
        return !included.outline->functions_named(name).empty() || !included.outline->globals_named(name).empty();
    });
}

bool Unit::is_reached(const FunctionInUnit& function, bool (*is_start)(const Function&)) const {
    constexpr std::size_t most_visited = 200;
    if (!function.certain) return false;
    if (is_start(*function.function)) return true;
    if (function->is_member) return false;
    std::vector<FunctionInUnit> pending{function};
    std::unordered_set<const Function*> seen{function.function};
    for (std::size_t next = 0; next < pending.size() && next < most_visited; ++next) {
        const FunctionInUnit callee = pending[next];
        if (is_start(*callee.function)) return true;
        // A name does not tell which overload, or whose member, is called.
        if (callee->is_member || definitions_of(callee->name).size() != 1) continue;
        for (const FunctionInUnit& caller : callers_of(callee->name))
            if (certainly_calls(caller, callee->name) && seen.insert(caller.function).second) pending.push_back(caller);
    }
    return false;
}

bool Unit::is_emitted(const FunctionInUnit& function) const {
    return is_reached(function, [](const Function& start) { return !start.is_local && !start.has_unknown_specifier; });
}

void Unit::for_each_toolkit_call(const std::function<void(const Function&, const Call&)>& visit) const {
    for (const auto& [outline, certain] : files) {
        for (const std::uint32_t index : outline->toolkit_callers) {
            const Function& function = outline->functions[index];
            if (function.runs_on_device() || !is_emitted({this, outline.get(), &function, certain && function.certain}))
                continue;
            for (const Call& call : function.calls) {
                const bool of_toolkit = call.name->library != nullptr || call.name->role == Role::runtime_function;
                if (of_toolkit && call.certain && !call.of_member && !declares(call.name)) visit(function, call);
            }
        }
    }
}

} // namespace cudagen::source
