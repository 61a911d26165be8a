#include "linter/analysis/source/edits.h"

#include "source/tokens/lexer.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace cudagen::source {
namespace {

/// The `CHECK` of a line that reads `CHECK(call(…));`.
std::string_view wrapper_of(const Function& function, const Call& call) {
    const std::string_view line = function.where.file->line_at(call.begin);
    const std::string_view statement = trim(line.substr(0, line.find("//")));
    const std::size_t open = statement.find('(');
    if (open == std::string_view::npos || !trim(statement.substr(open + 1)).starts_with(call.name->text)) return {};
    const std::string_view name = trim(statement.substr(0, open));
    // The call has to be all that it is given: `assert(call(…) == cudaSuccess)` takes a truth value.
    std::size_t end = statement.find('(', open + 1);
    for (int depth = 0; end < statement.size(); ++end) {
        depth += static_cast<int>(statement[end] == '(') - static_cast<int>(statement[end] == ')');
        if (depth == 0) break;
    }
    const bool is_wrapper = end < statement.size() && replace_all(statement.substr(end + 1), " ", "") == ");" &&
                            std::ranges::all_of(name, is_word_char) &&
                            !is_one_of(name, {"if", "while", "return", "switch", "assert", "exit"});
    return is_wrapper && !call.name->text.starts_with("cudaGetError") ? name : std::string_view();
}

/// Whether the wrapper around the call can be written once more, in the same function or in another.
bool can_repeat(const Function& function, const Call& call, bool in_same_function) {
    if (!function.body) return false;
    const Span line = function.where.file->span_of(function.where.file->line_at(call.begin));
    const auto is_on_line = [&](const Token& token) { return line.begin <= token.begin && token.begin < line.end; };
    const auto& tokens = function.body->tokens;
    const auto first = std::ranges::find_if(tokens, is_on_line);
    const Tokens expansion(first, std::find_if_not(first, tokens.end(), is_on_line));
    if (expansion.size() < 2) return false;
    // A macro without braces may declare a variable.
    const bool is_one_statement = expansion[0].is("do") || expansion[0].is_any("{(") || expansion[0].is("::") ||
                                  expansion[1].is('(') || expansion[1].is("::");
    const auto ties_to_its_place = [&](const Token& token) {
        const Variable* variable = token.from_macro ? function.body->variable_at(&token) : nullptr;
        const bool needs_function =
            token.is("return") || (variable != nullptr && !is_within(variable->name, expansion));
        return token.is("goto") || (needs_function && !in_same_function);
    };
    return is_one_statement && std::ranges::none_of(expansion, ties_to_its_place);
}

/// The macros or functions in which one file wraps its runtime calls.
struct Wrappers {
    /// The first that can stand in any function, and the offset of the function that has it.
    std::string_view general;
    std::uint32_t general_from = UINT32_MAX;
    /// For each function up to that one, the first that can stand there once more.
    std::unordered_map<const Function*, std::string_view> own;
};

Wrappers wrappers_in(const Outline& outline) {
    Wrappers wrappers;
    for (const std::uint32_t index : outline.toolkit_callers) {
        const Function& function = outline.functions[index];
        for (const Call& call : function.calls) {
            if (call.name->role != Role::runtime_function || !call.result_used || !call.certain) continue;
            const std::string_view wrapper = wrapper_of(function, call);
            if (wrapper.empty() || !can_repeat(function, call, true)) continue;
            wrappers.own.try_emplace(&function, wrapper);
            if (!can_repeat(function, call, false)) continue;
            wrappers.general = wrapper;
            wrappers.general_from = function.where.begin;
            return wrappers;
        }
    }
    return wrappers;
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
    // A macro may return, or use variables that a lambda cannot change.
    if (is_in_lambda(scope, scope.name_of(place))) return {};
    const Wrappers& wrappers = scope.function.outline->analysis<wrappers_in>();
    if (const auto* own = value_at(wrappers.own, scope.function.function)) return fmt::format("{}({});", *own, call);
    // A later function may use a macro that is not defined yet here.
    return wrappers.general_from < scope.function->where.begin ? fmt::format("{}({});", wrappers.general, call) : "";
}

Intent insert_at_top(const SourceFile& file, std::string lines) {
    const std::size_t line = end_of_opening_comments(file.text());
    return Intent::replace_text(file.span(line, line), std::move(lines));
}

Intent insert_include(const SourceFile& file, std::string_view header) {
    return insert_at_top(file, fmt::format("#include <{}>\n", header));
}

bool includes_header(const Unit& unit, std::initializer_list<std::string_view> any_of) {
    return std::ranges::any_of(unit.external_headers,
                               [&](const Mention& header) { return is_one_of(header.name, any_of); });
}

} // namespace cudagen::source
