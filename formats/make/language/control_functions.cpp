#include "formats/make/language/environment.h"
#include "formats/make/language/expansion.h"
#include "formats/make/language/functions.h"
#include "formats/make/language/reading.h"
#include "formats/make/shell/output.h"
#include "formats/make/syntax/scanning.h"
#include "support/collections.h"

#include <array>

namespace cudagen::make {
namespace {

constexpr std::size_t any_number = nowhere;

Text expand_test(const Call& call, std::size_t argument) {
    Text value = expand_condition(call.process, call.arguments[argument].trimmed());
    for (const std::string& name : call.process.last_tested)
        call.process.machine.tested.push_back({name, ""});
    return value;
}

/// Runs one of the two according to whether `test` holds any text.
Text choose(Process& process, const Text& test, const std::function<Text()>& if_text,
            const std::function<Text()>& if_empty) {
    if (test.empty()) return if_empty();
    if (is_blank(test.str()) != Truth::unknown) return if_text();
    return process.either_way(unknown_cause(test.str()), if_text, if_empty);
}

Text run_if(const Call& call) {
    const auto side = [&](std::size_t i) {
        return i < call.arguments.size() ? expand(call.process, call.arguments[i]) : Text();
    };
    return choose(call.process, expand_test(call, 0), [&] { return side(1); }, [&] { return side(2); });
}

template <bool IsOr> Text run_junction_from(const Call& call, std::size_t i) {
    const auto nested = call.process.nest(call.origin.statement);
    Text value = expand_test(call, i);
    if (i + 1 == call.arguments.size()) return value;
    const auto rest = [&] { return run_junction_from<IsOr>(call, i + 1); };
    if constexpr (IsOr) return choose(call.process, value, [&] { return value; }, rest);
    else return choose(call.process, value, rest, [] { return Text(); });
}

template <bool IsOr> Text run_junction(const Call& call) { return run_junction_from<IsOr>(call, 0); }

Text run_foreach(const Call& call) {
    Process& process = call.process;
    Locals locals{process.locals, {{expand(process, call.arguments[0]).trimmed().str(), Text()}}};
    Words results = words_of(expand(process, call.arguments[1]));
    const Temporarily<const Locals*> inside(process.locals, &locals);
    const auto body = [&] { return expand(process, call.arguments[2]); };
    for (Text& word : results) {
        const Text possible = word.known() ? Text() : inside_possible_entry(word);
        locals.values[0].second = possible.empty() ? word : possible;
        word = choose(process, word, body, [] { return Text(); });
    }
    return Text::join(results, " ");
}

Text run_call(const Call& call) {
    Process& process = call.process;
    const Text name = call.arguments[0].trimmed();
    if (const Function* function = find_function(name.str());
        function != nullptr && call.arguments.size() > function->fewest_arguments)
        return function->run({process, {call.arguments.begin() + 1, call.arguments.end()}, call.origin});
    if (!name.known()) return Text::unknown(unknown_cause(name.str()), call.origin);
    if (!process.scope->find(name.str())) return value_from_outside(process, name.str(), {.origin = call.origin});

    // Only calls can go on for ever, so they count heavily and a runaway is refused soon.
    constexpr std::size_t steps_for_a_call = 100;
    process.machine.budget.spend(steps_for_a_call);
    const auto nested = process.nest(call.origin.statement);
    Locals locals{.outer = process.locals, .is_call = true};
    for (std::size_t i = 0; i < call.arguments.size(); ++i)
        locals.values.emplace_back(std::to_string(i), i == 0 ? name : call.arguments[i]);
    const Temporarily<const Locals*> inside(process.locals, &locals);
    const Temporarily<std::vector<std::string>> may_recurse(process.expanding, {});
    return value_of(process, name.str());
}

Text run_eval(const Call& call) {
    const auto nested = call.process.nest(call.origin.statement);
    const Temporarily<std::vector<std::string>*> not_a_test(call.process.tested, nullptr);
    run_lines(call.process, parse_lines(call.arguments[0]));
    return {};
}

Text run_value(const Call& call) {
    const std::string& name = call.arguments[0].str();
    if (const Text* local = find_local(call.process, name)) return *local;
    const std::optional<Variable> variable = call.process.scope->find(name);
    if (!variable) return {};
    const bool holds_choice = variable->text.str().find(choice::open) != nowhere;
    return variable->is_simple || holds_choice ? expand(call.process, variable->text) : variable->text;
}

template <bool Flavor> Text describe_variable(const Call& call) {
    static constexpr std::array origins{"default", "environment", "file", "command line", "override"};
    const std::string& name = call.arguments[0].str();
    if (find_local(call.process, name) != nullptr) return {Flavor ? "simple" : "automatic", call.origin};
    if (call.process.tested != nullptr) call.process.tested->push_back(name);
    const std::optional<Variable> variable = call.process.scope->find(name);
    if (!is_known(name)) return Text::unknown(unknown_cause(name), call.origin);
    if (variable ? variable->maybe_unset : !call.process.invocation.unread.empty())
        return Text::unknown(name, call.origin);
    if (!variable) return {"undefined", call.origin};
    if (Flavor) return {variable->is_simple ? "simple" : "recursive", call.origin};
    return {origins.at(static_cast<std::size_t>(variable->setter) - static_cast<std::size_t>(Setter::built_in)),
            call.origin};
}

Text run_error(const Call& call) {
    Process& process = call.process;
    if (process.stop) return {};
    process.stop = Stop{.message = readable(call.arguments[0].trimmed().str())};
    for (const std::string& name : process.last_tested)
        if (!process.scope->find(name)) process.stop->unset.push_back(name);
    return {};
}

Text run_shell(const Call& call) { return shell_output(call.process, call.arguments[0], call.origin); }

/// Writing a file gives no text, and the build may rewrite a file before it reads it.
Text run_file(const Call& call) {
    return call.arguments[0].str().starts_with('>') ? Text() : Text::unknown("a file that make reads", call.origin);
}

Text run_newer_function(const Call& call) { return Text::unknown("a function of a newer make", call.origin); }

Text run_message(const Call& /*call*/) { return {}; }

/// Those that choose, repeat, or look at variables and the machine.
constexpr auto control_functions = std::to_array<Function>({
    {"if", 2, 3, run_if, false},
    {"or", 1, any_number, run_junction<true>, false},
    {"and", 1, any_number, run_junction<false>, false},
    {"foreach", 3, 3, run_foreach, false},
    {"call", 1, any_number, run_call},
    {"eval", 1, 1, run_eval},
    {"value", 1, 1, run_value},
    {"origin", 1, 1, describe_variable<false>},
    {"flavor", 1, 1, describe_variable<true>},
    {"error", 1, 1, run_error},
    {"warning", 1, 1, run_message},
    {"info", 1, 1, run_message},
    {"shell", 1, 1, run_shell},
    {"file", 1, 2, run_file},
    {"let", 1, 1, run_newer_function, false},
    {"intcmp", 1, 1, run_newer_function, false},
    {"guile", 1, 1, run_newer_function, false},
});

} // namespace

const Function* find_function(std::string_view name) {
    const std::span<const Function> for_texts = text_functions();
    const Function* found = first_with(for_texts, name, &Function::name);
    return found != nullptr ? found : first_with(control_functions, name, &Function::name);
}

} // namespace cudagen::make
