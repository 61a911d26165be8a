#include "formats/cmake/edit/commands.h"

#include "support/collections.h"
#include "support/text/strings.h"

namespace cudagen::edit {
namespace {

std::string indented(std::string_view lines, const Span& like) {
    return replace_all(lines, "\n", '\n' + std::string(indent_of(like)));
}

/// Marks the variable that `set`, `list(APPEND)`, `string(APPEND)` or `foreach` writes, and what it gets.
void mark_assignment(const cmake::Command& command, Statement& statement) {
    using enum Statement::Value::Role;
    const auto& arguments = command.arguments;
    const bool appends =
        is_one_of(command.name, {"list", "string"}) && arguments.size() > 1 && arguments[0].text == "APPEND";
    if (arguments.empty() || (!appends && !is_one_of(command.name, {"set", "foreach"}))) return;
    const bool loops = command.name == "foreach";
    statement.variable = arguments[appends ? 1 : 0].text;
    statement.is_built_in = statement.variable.starts_with("CMAKE_") ||
                            statement.variable.starts_with("CUDA_NVCC_FLAGS") ||
                            statement.variable == "CUDA_SEPARABLE_COMPILATION";
    const std::string itself = "${" + std::string(statement.variable) + '}';
    bool extends = appends;
    auto role = assigned;
    for (std::size_t i = appends ? 2 : 1; i < arguments.size(); ++i) {
        const std::string_view text = arguments[i].text;
        if (is_one_of(text, {"CACHE", "PARENT_SCOPE"})) role = plain;
        else if (loops && is_one_of(text, {"IN", "LISTS", "ITEMS"})) role = text == "LISTS" ? list_name : assigned;
        else statement.values[i].role = role;
        extends = role != plain && (extends || contains(text, itself));
    }
    statement.kind = loops ? Statement::Kind::loops : extends ? Statement::Kind::appends : Statement::Kind::sets;
}

} // namespace

const cmake::Command* command_at(const Span& span, ParsedFiles& files) {
    if (!span) return nullptr;
    const auto& commands = commands_of(*span.file, files);
    const auto found =
        std::ranges::lower_bound(commands, span.begin, {}, [](const cmake::Command& c) { return c.span.end; });
    return found != commands.end() && found->span.contains(span) ? &*found : nullptr;
}

bool has_argument(const cmake::Command& command, std::string_view text) {
    return has_item(command.arguments, text, &cmake::Argument::text);
}

std::vector<Statement> outline_cmake(const SourceFile& file) {
    std::vector<Statement> statements;
    for (const cmake::Command& command : cmake::parse_script(file).commands) {
        Statement& statement = statements.emplace_back(Statement{command.span, command.name});
        for (const cmake::Argument& argument : command.arguments)
            statement.values.push_back({file.span_of(argument.text), argument.kind != cmake::Argument::Kind::unquoted});
        mark_assignment(command, statement);
        statement.is_conditional = has_argument(command, "EXISTS");
    }
    return statements;
}

void add_lines_before(const Span& command, std::string_view lines, Draft& draft) {
    draft.insert_before(command, indented(std::string(lines) + '\n', command));
}

void add_lines_after(const Span& command, std::string_view lines, Draft& draft) {
    // Only a comment can follow a command on its line, and only a bracket comment can run past the line's end.
    const Span line = command.file->span_of(command.file->line_at(command.end));
    const bool opens_bracket = contains(text_of(command.file->span(command.end, line.end)), "#[");
    draft.insert_after(opens_bracket ? command : line, indented('\n' + std::string(lines), command));
}

void add_arguments(const cmake::Command& command, const std::string& arguments, Draft& draft) {
    const Span last = command.arguments.back().span;
    draft.insert_after(last, (starts_line(last) ? '\n' + std::string(indent_of(last)) : " ") + arguments);
}

} // namespace cudagen::edit
