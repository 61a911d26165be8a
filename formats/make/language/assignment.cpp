#include "formats/make/language/assignment.h"

#include "formats/make/language/expansion.h"
#include "formats/make/shell/output.h"

#include <fmt/core.h>

namespace cudagen::make {

void assign(Process& process, Scope& scope, const Assignment& assignment, Setter setter) {
    using Operator = Assignment::Operator;
    const std::string& name = assignment.name.str();
    if (assignment.exports) process.exported.insert(name);
    if (assignment.overrides) setter = Setter::override_directive;
    std::optional<Variable> before = scope.find(name);
    const bool appends = assignment.op == Operator::append && before;
    const bool is_simple = assignment.op == Operator::immediate || (appends && before->is_simple);

    Text text = is_simple ? escaped(expand(process, assignment.value)) : assignment.value;
    if (assignment.op == Operator::shell) text = shell_output(process, expand(process, text), text.origin());
    // A target's own value gives way to the command line alone.
    const bool is_global = &scope == &process.globals;
    if (before && before->setter > setter && (is_global || before->setter == Setter::command_line)) return;
    if (appends && is_global) {
        // While a copy lives, the text cannot grow in place.
        before.reset();
        scope.append(name, text, setter);
        return;
    }
    // What a target adds is expanded with its recipe, whatever kind of variable it adds to.
    if (appends) text = list_of({before->text, assignment.value});
    const std::string& unread = process.invocation.unread;
    if (assignment.op == Operator::if_unset && before) {
        if (!before->maybe_unset) return;
        text = merge_unexpanded(before->text, text, name);
    } else if (!before && !unread.empty() && assignment.op == Operator::if_unset) {
        text = merge_unexpanded(Text::unknown(unread, text.origin()), text, unread);
    } else if (!before && !unread.empty() && assignment.op == Operator::append) {
        text = list_of({Text::unknown(unread, text.origin()), text});
    }
    scope.set(name, {.text = std::move(text), .is_simple = is_simple && !appends, .setter = setter});
}

void define_variable(Process& process, std::string_view name, const Text& value, Setter setter) {
    process.globals.set(name, {.text = escaped(value), .is_simple = true, .setter = setter});
}

} // namespace cudagen::make
