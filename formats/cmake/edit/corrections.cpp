#include "formats/cmake/edit/cmake_editor.h"
#include "formats/cmake/edit/commands.h"
#include "formats/cmake/facts.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

/// With its indentation, a comment after it and its line end.
Span whole_lines(const Span& span) {
    const std::string_view text = span.file->text();
    const std::size_t end = std::min(text.find('\n', span.end), text.size() - 1) + 1;
    const std::string_view after = trim(text.substr(span.end, end - span.end));
    if (!starts_line(span) || after.starts_with("#[")) throw CannotEdit("a comment stands in the way");
    return span.file->span(span.file->span_of(indent_of(span)).begin, end);
}

void move_before(const Span& block, const Span& command, Draft& draft) {
    const Span lines = whole_lines(block);
    const std::string moved(text_of(lines));
    draft.insert_before(whole_lines(command), moved.ends_with('\n') ? moved : moved + '\n');
    draft.replace(lines, "");
}

/// From FindCUDA's variable to the language's, where that means the same.
void rename_variable(const Intent& intent, const Statement& statement, Draft& draft) {
    // Setting the flags outright would drop CMake's own, so only additions carry over.
    const bool loses_flags = contains(intent.old_value, "FLAGS") && statement.kind != Statement::Kind::appends;
    const auto is_cache = [](const Statement::Value& value) { return text_of(value.span) == "CACHE"; };
    if (statement.variable != intent.old_value || loses_flags || std::ranges::any_of(statement.values, is_cache))
        throw CannotEdit("the command would not mean the same for the other variable");
    for (const Statement::Value& value : statement.values)
        draft.replace(value.span, replace_all(text_of(value.span), intent.old_value, intent.value));
}

void write_flags_as_string(const Intent& intent, const Statement& statement, Draft& draft) {
    const bool appends = statement.name == "list";
    std::vector<std::string> flags;
    bool is_plain = statement.variable == intent.value && (appends || statement.name == "set") &&
                    text_of(statement.span).find_first_of("#[\\") == std::string_view::npos;
    for (const Statement::Value& value : std::span(statement.values).subspan(!is_plain ? 0 : appends ? 2 : 1)) {
        is_plain = is_plain && value.role == Statement::Value::Role::assigned;
        for (const std::string_view word : split_words(text_of(value.span), " \t\r\n;\""))
            flags.emplace_back(word);
    }
    if (!is_plain || flags.empty()) throw CannotEdit("the command holds more than plain flags");
    draft.replace(statement.span, appends ? fmt::format(R"(string(APPEND {} " {}"))", intent.value, join(flags, " "))
                                          : fmt::format(R"(set({} "{}"))", intent.value, join(flags, " ")));
}

/// Right before the statement, the call is under the same conditions.
void find_package_before(const Statement& statement, Draft& draft) {
    if (!starts_line(statement.span)) throw CannotEdit("a comment stands in the way");
    // Where a variable or a generator expression may leave the name out, a build may do without the toolkit.
    const bool is_needed = statement.name == "target_link_libraries" && !statement.find("$<");
    add_lines_before(statement.span, fmt::format("find_package(CUDAToolkit{})", is_needed ? " REQUIRED" : ""), draft);
}

/// CMake passes a repeated `-gencode` only once. The repair has its own, so it takes the place of that one too.
bool replace_with_dropped_option(const Intent& intent, const Statement& statement, Draft& draft) {
    constexpr std::string_view option = "-gencode";
    const Span wrong = statement.find(intent.old_value, intent.at.span);
    if (!wrong || !intent.value.starts_with(option)) return false;
    const std::string_view before = trim(wrong.file->text().substr(0, wrong.begin));
    const Span dropped = wrong.file->span_of(before.substr(before.size() - std::min(before.size(), option.size())));
    if (text_of(dropped) != option || statement.value_at(dropped) == nullptr) return false;
    draft.replace({wrong.file, dropped.begin, wrong.end}, intent.value);
    return true;
}

} // namespace

void correct_command(const Intent& intent, ParsedFiles& files, Draft& draft) {
    if (intent.subject == Subject::order)
        return move_before(intent.at.span, cmake::facts_of(*intent.configuration)->cuda_language, draft);
    const Statement& statement = files.statement_at(intent.at, *intent.project);
    if (intent.subject == Subject::variable) rename_variable(intent, statement, draft);
    else if (intent.subject == Subject::flag_string) write_flags_as_string(intent, statement, draft);
    else if (intent.subject == Subject::cuda_language) move_from_find_cuda(intent, files, draft);
    else if (intent.subject == Subject::cuda_support) find_package_before(statement, draft);
    else if (!replace_with_dropped_option(intent, statement, draft)) correct_value(intent, files, draft);
}

} // namespace cudagen::edit
