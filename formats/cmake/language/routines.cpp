// Functions and macros.
#include "formats/cmake/language/interpreter.h"
#include "support/collections.h"
#include "support/files/paths.h"

namespace cudagen::cmake {
namespace {

/// Gives `bind` the parameters, ARGC, ARGV, ARGN and each ARGVn of a call.
template <class Bind> void bind_arguments(const std::vector<std::string>& parameters, const Call& call, Bind bind) {
    bind("ARGC", call.known() ? call.result(std::to_string(call.size())) : call.unknown_result());
    bind("ARGV", join_list(call.arguments));
    bind("ARGN", join_list(call.from(parameters.size())));
    for (std::size_t i = 0; i < call.size(); ++i)
        bind("ARGV" + std::to_string(i), call.text(i));
    // CMake refuses a call with too few arguments, so an unknown one must have stood for several.
    for (std::size_t i = 0; i < parameters.size(); ++i)
        bind(parameters[i], i < call.size() ? call.text(i) : call.unknown_result());
}

} // namespace

void Interpreter::define_routine(const Script& script, std::size_t index) {
    const Call call = evaluate_arguments(script.commands[index]);
    Routine& routine = routines_.emplace_back(
        Routine{&script, index, transformed(call.from(1), &Text::str), policies, macro_arguments_, {}});
    budget.spend(4);
    const std::string name = to_lower(call[0]);
    const auto replaced = routine_names_.find(name);
    if (replaced.exists == Truth::yes) routine_names_.add("_" + name, replaced.candidates.front());
    const auto is_same = [&](const Routine* old) { return old->script == &script && old->header == index; };
    if (replaced.exists != Truth::unknown || !is_same(replaced.candidates.front()) || is_certain())
        routine_names_.add(name, &routine);
}

Interpreter::Flow Interpreter::call_candidates(std::span<Routine* const> candidates, const Call& call) {
    if (candidates.size() == 1) return call_routine(*candidates.front(), call);
    return fork(
        "which " + call.command.name + "() is defined", [&] { return call_routine(*candidates.front(), call); },
        [&] { return call_candidates(candidates.subspan(1), call); });
}

Interpreter::Flow Interpreter::call_routine(Routine& routine, const Call& call) {
    // A recursion whose end depends on an unknown value would never reach it.
    auto& running = routine.running;
    if (running.size() >= 2 && running[running.size() - 2] < running.back() && running.back() < journal.depth()) {
        unknown_command_(*this, call);
        return {};
    }
    const Nesting nesting(*this, Nesting::Kind::call);
    for (const Text& argument : call.arguments)
        budget.spend_bytes(3 * argument.footprint());
    running.push_back(journal.depth());
    const Policies outer_policies = std::exchange(policies, routine.policies);
    const auto outer_arguments = std::exchange(macro_arguments_, routine.outer_arguments);
    const bool is_macro = routine.script->commands[routine.header].name == "macro";
    const Flow flow = is_macro ? call_macro(routine, call) : call_function(routine, call);
    macro_arguments_ = outer_arguments;
    // A policy that is set in a routine reaches its caller.
    policies = outer_policies.with_changes(routine.policies, policies);
    running.pop_back();
    return flow;
}

Interpreter::Flow Interpreter::call_function(const Routine& routine, const Call& call) {
    Table scope(journal, &variables.scope(), &variables.cache);
    Table& outer = variables.enter(scope);
    bind_arguments(routine.parameters, call,
                   [&](std::string_view name, Text value) { scope.set(name, std::move(value)); });
    const Command& header = routine.script->commands[routine.header];
    if (!header.arguments.empty()) variables.define("CMAKE_CURRENT_FUNCTION", header.arguments[0].text);
    variables.define("CMAKE_CURRENT_FUNCTION_LIST_FILE", header.span.file->path());
    variables.define("CMAKE_CURRENT_FUNCTION_LIST_DIR", paths::parent(header.span.file->path()));
    const Flow flow = run_body(*routine.script, routine.header);
    for (const std::string& name : std::exchange(propagated_, {}))
        variables.set_in_parent(name, scope.find_without_fallback(name));
    variables.enter(outer);
    return flow.landed(Flow::returns | Flow::breaks | Flow::continues);
}

Interpreter::Flow Interpreter::call_macro(const Routine& routine, const Call& call) {
    auto arguments = std::make_shared<MacroArguments>();
    bind_arguments(routine.parameters, call, [&](std::string_view name, Text value) {
        budget.spend(2);
        arguments->insert_or_assign(std::string(name), std::move(value));
    });
    // The macro around the definition replaced its own arguments in this body first.
    if (routine.outer_arguments)
        for (const auto& [name, value] : *routine.outer_arguments) {
            budget.spend_on(value);
            arguments->insert_or_assign(name, value);
        }
    macro_arguments_ = std::move(arguments);
    return run_body(*routine.script, routine.header);
}

} // namespace cudagen::cmake
