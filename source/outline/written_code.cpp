#include "source/outline/written_code.h"

#include "source/tokens/expression.h"
#include "source/tokens/lexer.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::source {
namespace {

Token mark_at(Words& words, char symbol, std::uint32_t offset) {
    return {.word = words.letter(symbol), .begin = offset, .end = offset, .symbol = symbol};
}

/// The index of the brace that opens the body of a function whose parameters open at `open`; 0 if there is none.
std::size_t body_after_parameters(Tokens code, std::size_t open) {
    bool initializes_members = false;
    for (std::size_t at = index_after(code, open); at < code.size(); at = index_after(code, at)) {
        const Token& token = code[at];
        if (token.is('{') && !(initializes_members && code[at - 1].is_name())) return token.partner > 0 ? at : 0;
        initializes_members = initializes_members || token.is(':') || token.is("->");
        const bool is_qualifier = token.is("const") || token.is("override") || token.is(Role::attribute) ||
                                  (token.is('(') && code[at - 1].is(Role::attribute));
        if (token.is_any(";}") || (!initializes_members && !is_qualifier)) return 0;
    }
    return 0;
}

std::unique_ptr<const WrittenCode> read_written_code(const Outline& outline) {
    return std::make_unique<const WrittenCode>(*outline.file);
}

} // namespace

std::vector<Tokens> Routine::parameters() const { return split_list(inside(definition, 0)); }

std::optional<std::size_t> Routine::parameter_named(std::string_view wanted) const {
    const std::vector<Tokens> all = parameters();
    const auto found = std::ranges::find(all, wanted, name_of_parameter);
    return found != all.end() ? std::optional(static_cast<std::size_t>(found - all.begin())) : std::nullopt;
}

Tokens Routine::body() const { return inside(definition, partner_of(definition, definition.size() - 1)); }

bool Routine::has_specifier(std::string_view specifier) const { return has_item(head, specifier, &Token::text); }

WrittenCode::WrittenCode(const SourceFile& source) : file(source) {
    const std::string_view text = file.text();
    std::vector<Token> all;
    if (!lex(text, 0, words_, all)) all.clear();
    std::vector<Token> code;
    std::vector<std::vector<Token>> macros;
    for (std::size_t at = 0; at < all.size();) {
        if (!all[at].is('#')) {
            code.push_back(all[at++]);
            continue;
        }
        const std::size_t first = at++;
        while (at < all.size() && line_between(text, all[at - 1], all[at]) == 0)
            ++at;
        const Tokens directive = Tokens(all).subspan(first, at - first);
        if (directive.size() > 2 && directive[1].is("include")) includes_.push_back(span_of(directive));
        if (directive.size() > 3 && directive[1].is("define"))
            macros.push_back(shaped_as_function(directive.subspan(2)));
    }

    const std::size_t code_size = code.size();
    append({});
    append(std::move(code));
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (std::vector<Token>& macro : macros) {
        places.emplace_back(tokens_.size(), macro.size());
        append(std::move(macro));
    }
    find_functions(tokens().first(code_size));
    for (const auto& [begin, size] : places) {
        const Tokens definition = Tokens(tokens_).subspan(begin + 1, size - 1);
        routines_.push_back({.name = &tokens_[begin], .definition = definition, .is_macro = true});
    }
}

void WrittenCode::append(std::vector<Token> part) {
    if (part.empty() || part.back().partner == 0) pair_brackets(part);
    append_all(tokens_, part);
    tokens_.insert(tokens_.end(), margin, mark_at(words_, ';', part.empty() ? 0 : part.back().end));
}

std::vector<Token> WrittenCode::shaped_as_function(Tokens macro) {
    const bool has_parameters = macro[1].is('(') && macro[1].begin == macro[0].end;
    const auto close = std::ranges::find(macro, ')', &Token::symbol);
    const bool is_closed = has_parameters && close != macro.end();
    std::vector<Token> shaped(macro.begin(), is_closed ? close + 1 : macro.begin() + 1);
    std::vector<Token> body(macro.begin() + std::ssize(shaped), macro.end());
    const std::uint32_t between = shaped.back().end;
    if (!is_closed) shaped.insert(shaped.end(), {mark_at(words_, '(', between), mark_at(words_, ')', between)});
    // Paired apart, since a macro may open a bracket that another closes.
    pair_brackets(shaped);
    pair_brackets(body);
    const auto distance = static_cast<std::int32_t>(body.size() + 2);
    shaped.emplace_back(mark_at(words_, '{', between)).partner = distance;
    append_all(shaped, body);
    shaped.push_back(mark_at(words_, ';', macro.back().end));
    shaped.emplace_back(mark_at(words_, '}', macro.back().end)).partner = -distance;
    return shaped;
}

void WrittenCode::find_functions(Tokens code) {
    std::size_t head = 0;
    for (std::size_t at = 1; at < code.size(); ++at) {
        if (code[at].is_any(";{}")) head = at + 1;
        if (!code[at].opens('(')) continue;
        const std::size_t brace = body_after_parameters(code, at);
        if (brace == 0 || at == head) continue;
        std::size_t name = at - 1;
        // A specialisation has its template arguments after the name.
        if (code[name].is('>'))
            while (name > head && skip_template_arguments(code, name + 1) != at)
                --name;
        const std::size_t end = index_after(code, brace);
        routines_.push_back({&code[name], code.subspan(head, name - head), code.subspan(at, end - at)});
        head = end;
        at = end - 1;
    }
}

const Routine* WrittenCode::routine_around(const Token* token) const {
    const auto after = std::ranges::upper_bound(routines_, token, {}, &Routine::name);
    return after != routines_.begin() && is_within(token, after[-1].definition) ? &after[-1] : nullptr;
}

const WrittenCode& code_of(const Outline& outline) { return *outline.analysis<read_written_code>(); }

std::optional<std::vector<Tokens>> arguments_after(const WrittenCode& code, const Token* name) {
    const Tokens rest = code.from(name);
    std::size_t open = name[1].is('<') ? skip_template_arguments(rest, 1).value_or(1) : 1;
    if (name[open].is("<<<")) open = index_after(rest, open);
    // The parentheses after the name of a macro that has no parameters are not written.
    if (!name[open].opens('(') || name[open].begin == name[open].end) return std::nullopt;
    return split_list(inside(rest, open));
}

Tokens argument_after(const WrittenCode& code, const Token* name, std::size_t index) {
    const auto arguments = arguments_after(code, name);
    return arguments && index < arguments->size() ? (*arguments)[index] : Tokens();
}

std::string_view name_of_parameter(Tokens parameter) {
    const auto end = std::ranges::find_if(parameter, [](const Token& token) { return token.is_any("=["); });
    return end != parameter.begin() && end[-1].is_identifier() ? end[-1].text() : std::string_view();
}

} // namespace cudagen::source
