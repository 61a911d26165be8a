#include "linter/analysis/source/repairs/helpers.h"

#include "model/edit/text_edit.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::source {
namespace {

FileLayout read_layout(const Outline& outline) { return FileLayout(*outline.file); }

struct CodeStyle {
    std::string_view indent = "    ";
    bool brace_has_own_line = false;
};

/// That of the first function.
CodeStyle style_of(const FileLayout& code) {
    for (const Token& token : code.tokens()) {
        if (!token.is('{') || !(&token)[-1].is(')') || !code.directive_around(&token).empty()) continue;
        const Span brace = code.span_of(&token, &token);
        const std::string_view outer = edit::indent_of(brace);
        const std::string_view inner = edit::indent_of(code.span_of(&token + 1, &token + 1));
        if (inner.size() > outer.size()) return {inner.substr(outer.size()), edit::starts_line(brace)};
    }
    return {};
}

/// Takes code with four spaces and braces at the ends of lines, and gives it the file's indentation and braces.
std::string in_style_of(const FileLayout& code, std::string_view text) {
    const CodeStyle style = style_of(code);
    std::string styled;
    for (std::string_view line : split(trim(text), '\n')) {
        std::string indent;
        for (; line.starts_with("    "); line.remove_prefix(4))
            indent += style.indent;
        if (style.brace_has_own_line && line.ends_with(" {"))
            styled += fmt::format("{0}{1}\n{0}{{\n", indent, line.substr(0, line.size() - 2));
        else styled += fmt::format("{}{}\n", indent, line);
    }
    return styled;
}

/// CUB_MAX_DEFINED for `CubMax` or `cub_max`.
std::string guard_of(std::string_view name) {
    std::string guard;
    for (const char c : name) {
        if (c != to_lower(c) && !guard.empty() && name != to_upper(name)) guard += '_';
        guard += to_upper(c);
    }
    return guard + "_DEFINED";
}

} // namespace

const FileLayout& layout_of(const Outline& outline) { return outline.analysis<read_layout>(); }

const FileLayout* layout_of(const Unit& unit, const SourceFile& file) {
    for (const IncludedFile& included : unit.files)
        if (included.outline->file == &file) return &layout_of(*included.outline);
    return nullptr;
}

std::vector<const Token*> written_uses(const FileLayout& code, std::string_view name) {
    const std::vector<std::string_view> parts = split_words(name, ":");
    std::vector<const Token*> uses;
    for (const Token& token : code.tokens()) {
        const Token* at = &token;
        if (!token.is(parts.back()) || at[-1].selects_member() || code.is_for_some_toolkits(at)) continue;
        const bool is_qualified = at[-1].is("::") && (at[-2].is_identifier() || at[-2].is('>'));
        if (parts.size() == 1 ? is_qualified : !is_qualified || !at[-2].is(parts.front())) continue;
        const Tokens directive = code.directive_around(at);
        // Of the directives, only what follows a macro's name is code.
        if (directive.empty() || (directive[1].is("define") && at != &directive[2])) uses.push_back(at);
    }
    return uses;
}

std::optional<Intent> define_helper(const FileLayout& code, const Helper& helper,
                                    const std::vector<const Token*>& uses) {
    const std::uint32_t first_use = std::ranges::min(uses, {}, &Token::begin)->begin;
    const auto serves_all = [&](std::uint32_t offset, std::uint32_t branch) {
        return offset <= first_use &&
               std::ranges::all_of(uses, [&](const Token* use) { return code.encloses(branch, code.branch_of(use)); });
    };
    const std::string guard = guard_of(helper.name);
    const auto is_definition = [&](const Token& token) {
        // The branch before the guard's `#if` is the one that sees the helper.
        return token.is(guard) && serves_all(token.begin, code.branch_of(code.directive_around(&token).data() - 1));
    };
    if (std::ranges::any_of(code.tokens(), is_definition)) return std::nullopt;

    const auto& places = code.places();
    const auto place = std::find_if(places.rbegin(), places.rend() - 1,
                                    [&](const FileLayout::Place& one) { return serves_all(one.offset, one.branch); });
    // The `#if` around the uses may be what keeps CUDA optional.
    const bool may_lack_cuda =
        std::ranges::none_of(uses, [&](const Token* use) { return code.branch_of(use) == place->branch; });
    const std::string test = may_lack_cuda ? fmt::format("#if defined({}) && !defined({})", helper.needs, guard)
                                           : fmt::format("#ifndef {}", guard);
    const SourceFile& file = code.file();
    return Intent::replace_text(file.span(place->offset, place->offset),
                                fmt::format("\n{}\n#define {}\n{}#endif\n{}", test, guard,
                                            in_style_of(code, helper.definition),
                                            trim(file.line_at(place->offset)).empty() ? "" : "\n"));
}

std::vector<Intent> put_under_condition(const FileLayout& code, const Token* first, const Token* last,
                                        std::string_view condition) {
    const SourceFile& file = code.file();
    const bool ends_file = last == &code.tokens().back();
    const std::size_t next_line = code.next_line_after(last);
    if (!edit::starts_line(code.span_of(first, first)) || (next_line == 0 && !ends_file) ||
        code.branch_of(first) != code.branch_of(last))
        return {};
    const std::size_t begin = file.span_of(file.line_at(first->begin)).begin;
    const std::size_t end = next_line != 0 ? next_line : file.text().size();
    return {Intent::replace_text(file.span(begin, begin), fmt::format("#if {}\n", condition)),
            Intent::replace_text(file.span(end, end), next_line != 0 ? "#endif\n" : "\n#endif\n")};
}

std::vector<Intent> put_definition_under_condition(const FileLayout& code, const Function& function,
                                                   std::string_view condition) {
    const Token* first = code.token_at(function.where.begin);
    while (first[-1].is_name() && code.directive_around(first - 1).empty())
        --first;
    return put_under_condition(code, first, code.token_at(function.end - 1), condition);
}

} // namespace cudagen::source
