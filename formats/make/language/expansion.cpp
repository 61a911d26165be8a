#include "formats/make/language/expansion.h"

#include "formats/make/language/environment.h"
#include "formats/make/language/functions.h"
#include "formats/make/syntax/scanning.h"
#include "support/collections.h"
#include "support/error.h"

#include <fmt/core.h>

namespace cudagen::make {
namespace {

/// A call that recurses to the limit opens a few references at each level.
constexpr int most_open_references = 4 * limits::nesting_depth;

Text folder_without_slash(const Text& path) {
    const Text folder = folder_part(path);
    return folder.substr(0, folder.size() - 1);
}

Text look_up(Process& process, const std::string& name, const Reference& reference) {
    if (!is_known(name)) return Text::unknown(unknown_cause(name), reference.origin);
    if (const Text* local = find_local(process, name)) return *local;
    if (const Text* files =
            name.size() == 2 && !is_word_char(name[0]) ? find_local(process, name.substr(0, 1)) : nullptr)
        return map_words(*files, name[1] == 'D' ? folder_without_slash : file_part);
    if (process.tested != nullptr) process.tested->push_back(name);
    const std::optional<Variable> variable = process.scope->find(name);
    if (!variable) return value_from_outside(process, name, reference);
    if (variable->setter == Setter::built_in && !variable->text.origin().span)
        return expand(process, {variable->text.str(), Origin::build_default_at(reference.origin.span)});
    if (has_item(process.expanding, name))
        throw InputError(variable->text.origin().statement,
                         fmt::format("Recursive variable '{0}' references itself; use += or := to add to {0}", name));
    process.expanding.push_back(name);
    try {
        Text value = expand(process, variable->text);
        process.expanding.pop_back();
        return value;
    } catch (const InputError&) {
        process.expanding.pop_back();
        throw;
    }
}

/// `NAME` or `NAME:from=to`.
Text expand_variable(Process& process, const Text& inside, const Reference& reference) {
    const Text name = expand(process, inside);
    const std::size_t colon = name.str().find(':');
    const std::size_t equals = name.str().find('=', colon);
    if (equals == nowhere) return look_up(process, name.str(), reference);
    Text from = name.substr(colon + 1, equals - colon - 1);
    Text to = name.substr(equals + 1);
    if (!Pattern(from).has_percent()) {
        from = Text("%", reference.origin) += from;
        to = Text("%", reference.origin) += to;
    }
    return substitute_pattern(from, to, look_up(process, name.str().substr(0, colon), {.origin = reference.origin}));
}

Words split_arguments(const Text& text, char open, std::size_t most) {
    const std::string_view chars = text.str();
    const char close = open == '(' ? ')' : '}';
    Words arguments;
    std::size_t from = 0;
    int depth = 0;
    for (std::size_t at = 0; at < chars.size() && arguments.size() + 1 < most; ++at) {
        if (chars[at] == marker_open) at = end_of_marker(chars, at) - 1;
        else if (chars[at] == open) ++depth;
        else if (chars[at] == close) --depth;
        else if (chars[at] == ',' && depth == 0) {
            arguments.push_back(text.substr(from, at - from));
            from = at + 1;
        }
    }
    arguments.push_back(text.substr(from));
    return arguments;
}

/// The result of what stands inside `$(…)` or `${…}`; nothing if that is no call of a function.
std::optional<Text> call_function(Process& process, const Text& inside, char bracket, const Origin& origin) {
    const std::size_t name_end = inside.str().find_first_of(blanks);
    const Function* function = name_end == nowhere ? nullptr : find_function(inside.str().substr(0, name_end));
    if (function == nullptr) return std::nullopt;
    const Text arguments = without_leading_blanks(inside.substr(name_end));
    Call call{process, split_arguments(arguments, bracket, function->most_arguments), origin};
    if (call.arguments.size() < function->fewest_arguments)
        throw InputError(origin.statement, fmt::format("insufficient number of arguments ({}) to function '{}'",
                                                       call.arguments.size(), function->name));
    if (function->takes_expanded_arguments)
        for (Text& argument : call.arguments) {
            argument = expand(process, argument);
            process.machine.budget.spend_on_list(argument, ' ');
        }
    return function->run(call);
}

Text expand_reference(Process& process, const Text& text, std::size_t dollar, std::size_t end) {
    const std::string_view chars = text.str();
    const Text whole = text.substr(dollar, end - dollar);
    if (end == nowhere)
        throw InputError(whole.origin().statement, "unterminated variable reference: a closing bracket is missing");
    if (whole.size() == 1 || chars[dollar + 1] == '$') return whole.substr(0, 1);
    const Reference reference{whole.origin(), chars.substr(0, dollar), chars.substr(end)};
    if (whole.size() == 2) return look_up(process, whole.str().substr(1), reference);
    const Text inside = whole.substr(2, whole.size() - 3);
    if (std::optional<Text> result = call_function(process, inside, chars[dollar + 1], reference.origin))
        return std::move(*result);
    return expand_variable(process, inside, reference);
}

/// Moves `at` past the choice.
Text expand_choice(Process& process, const Text& text, std::size_t& at) {
    const std::string_view chars = text.str();
    const std::size_t first = end_of_marker(chars, at);
    const std::string cause = unknown_cause(chars.substr(at));
    std::size_t middle = chars.size();
    int depth = 1;
    for (at = first; at < chars.size() && depth > 0; ++at) {
        if (chars[at] == choice::open) ++depth;
        else if (chars[at] == choice::close) --depth;
        else if (chars[at] == choice::separator && depth == 1) middle = at;
    }
    const Text one = text.substr(first, middle - first);
    const Text other = middle + 1 < at ? text.substr(middle + 1, at - middle - 2) : Text();
    return process.either_way(cause, [&] { return expand(process, one); }, [&] { return expand(process, other); });
}

} // namespace

Text expand(Process& process, const Text& text) {
    static const std::string starts{'$', choice::open};
    const std::string_view chars = text.str();
    process.machine.budget.spend_on(text);
    std::size_t at = chars.find_first_of(starts);
    if (at == nowhere) return text;
    if (process.open_references >= most_open_references)
        throw InputError(text.origin().statement,
                         fmt::format("references nest more than {} deep", most_open_references));
    const Temporarily deeper(process.open_references, process.open_references + 1);

    Text result;
    std::size_t from = 0;
    for (; at != nowhere; at = chars.find_first_of(starts, from)) {
        if (at > from) result += text.substr(from, at - from);
        if (chars[at] == '$') {
            from = end_of_reference(chars, at);
            result += expand_reference(process, text, at, from);
        } else {
            result += expand_choice(process, text, at);
            from = at;
        }
    }
    result += text.substr(from);
    process.machine.budget.spend_on(result);
    return result;
}

Text value_of(Process& process, std::string_view name) {
    const std::optional<Variable> variable = process.scope->find(name);
    return variable ? expand(process, variable->text) : Text();
}

Text expand_condition(Process& process, const Text& text) {
    std::vector<std::string> names;
    const Temporarily<std::vector<std::string>*> testing(process.tested, &names);
    Text value = expand(process, text);
    process.last_tested = std::move(names);
    return value;
}

const Text* find_local(const Process& process, std::string_view name) {
    static const Text absent_argument;
    for (const Locals* locals = process.locals; locals != nullptr; locals = locals->outer) {
        for (const auto& [local, value] : locals->values)
            if (local == name) return &value;
        if (locals->is_call && parse_int(name)) return &absent_argument;
    }
    return nullptr;
}

} // namespace cudagen::make
