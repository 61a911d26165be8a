#include "linter/analysis/source/edits.h"

#include "project/source/tokens/lexer.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::source {
namespace {

/// The `CHECK` of a line that reads `CHECK(call(…));`.
std::string_view wrapper_of(const Function& function, const Call& call) {
    const std::string_view line = function.where.file->line_at(call.begin);
    const std::string_view statement = trim(line.substr(0, line.find("//")));
    const std::size_t open = statement.find('(');
    if (open == std::string_view::npos || !trim(statement.substr(open + 1)).starts_with(call.name->text)) return {};
    const std::string_view name = trim(statement.substr(0, open));
    int depth = 0;
    for (const char c : statement) {
        depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
        if (c == ',' && depth == 1) return {};
    }
    const bool is_wrapper = depth == 0 && statement.ends_with(");") && std::ranges::all_of(name, is_word_char) &&
                            !is_one_of(name, {"if", "while", "return", "switch"});
    return is_wrapper ? name : std::string_view();
}

/// Whether the macro around the call expands to a `return` or `goto`.
bool may_leave_function(const Function& function, const Call& call) {
    if (!function.body) return true;
    const Span line = function.where.file->span_of(function.where.file->line_at(call.begin));
    return std::ranges::any_of(function.body->tokens, [&](const Token& token) {
        return token.from_macro && line.begin <= token.begin && token.begin < line.end &&
               (token.is("return") || token.is("goto"));
    });
}

} // namespace

std::optional<Intent> insert_after_launch(const Scope& scope, const Call& launch, std::string_view statement) {
    const Token* first = scope.name_of(launch);
    while (first[-1].is("::") && first[-2].is_name())
        first -= 2;
    const Token* semicolon = scope.end_of(launch) + 1;
    const Block& block = *scope.body.blocks_around(first).front();
    const bool stands_in_list = first[-1].is_any(";{}:") && block.kind != Block::Kind::loop;
    if (!stands_in_list || !semicolon->is(';') || first->from_macro || semicolon->from_macro ||
        semicolon[-1].from_macro)
        return std::nullopt;
    const SourceFile& file = *scope.function->where.file;
    const std::string_view line = file.line_at(first->begin);
    const Span last_line = file.span_of(file.line_at(semicolon->begin));
    const std::string_view rest = trim(file.text().substr(semicolon->end, last_line.end - semicolon->end));
    const std::size_t at =
        rest.empty() || (rest.starts_with("//") && !rest.ends_with('\\')) ? last_line.end : semicolon->end;
    return Intent::replace_text(file.span(at, at),
                                fmt::format("\n{}{}", line.substr(0, line.find_first_not_of(" \t")), statement));
}

std::string checked_as_elsewhere(const Scope& scope, const Call& place, std::string_view call) {
    const bool is_in_lambda =
        std::ranges::count(scope.body.blocks_around(scope.name_of(place)), Block::Kind::lambda, &Block::kind) > 0;
    for (const std::uint32_t index : scope.function.outline->toolkit_callers) {
        const Function& function = scope.function.outline->functions[index];
        // A later function may use a macro that is not defined yet here.
        if (function.where.begin > scope.function->where.begin) break;
        for (const Call& other : function.calls) {
            if (other.name->role != Role::runtime_function || !other.result_used || !other.certain) continue;
            // A macro that leaves its function returns what suits that one.
            const bool is_elsewhere = is_in_lambda || &function != scope.function.function;
            if (const auto wrapper = wrapper_of(function, other);
                !wrapper.empty() && !(is_elsewhere && may_leave_function(function, other)))
                return fmt::format("{}({});", wrapper, call);
        }
    }
    return {};
}

Intent insert_include(const SourceFile& file, std::string_view header) {
    const std::string_view text = file.text();
    std::size_t at = 0;
    std::size_t line = 0;
    while (at < text.size()) {
        const std::size_t next = is_space(text[at]) ? at + 1 : skip_comment(text, at);
        if (next == at) break;
        if (text[at] == '\n') line = next;
        at = next;
    }
    return Intent::replace_text(file.span(line, line), fmt::format("#include <{}>\n", header));
}

bool includes_header(const Unit& unit, std::initializer_list<std::string_view> any_of) {
    return std::ranges::any_of(unit.external_headers,
                               [&](const Mention& header) { return is_one_of(header.name, any_of); });
}

} // namespace cudagen::source
