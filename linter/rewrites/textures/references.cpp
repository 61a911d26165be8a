#include "linter/rewrites/textures/references.h"

#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>
#include <array>

namespace cudagen::rewrites {

using namespace source;

namespace {

constexpr auto binding_functions = std::to_array<BindingFunction>({
    {"cudaBindTexture", "bindTextureObject", 1, 3},
    {"cudaBindTexture2D", "bindTextureObject2D", 1, 3},
    {"cudaBindTextureToArray", "bindTextureObjectToArray", 0, 2},
    {"cudaBindTextureToMipmappedArray", "bindTextureObjectToMipmappedArray", 0, 2},
    {"cudaBindSurfaceToArray", "bindSurfaceObjectToArray", 0, 2},
    {"cudaUnbindTexture", "unbindTextureObject", 0, 1},
});

/// The reference that the token binds or unbinds; empty if it is no such call.
Tokens bound_by(const WrittenCode& code, const Token* token) {
    const Tokens reference = reference_argument(code, token);
    return without_parentheses(reference.subspan(!reference.empty() && reference[0].is('&') ? 1 : 0));
}

/// Tells `texture<float> t(0, cudaFilterModePoint)` from a function that returns a texture.
bool opens_constructor_arguments(const Token* open) {
    const Token& first = open[1];
    return first.kind == Token::Kind::number || first.is("true") || first.is("false") ||
           (first.is_identifier() && open[2].is(',') && open[3].text().starts_with("cudaFilterMode"));
}

/// The declaration of a local variable of that name before `use`; null if there is none.
const Token* local_declaration(const Routine& routine, const Token* use) {
    for (const Token* token = use - 1; token > routine.body().data(); --token) {
        if (token->text() != use->text() || !token[1].is_any(";=,{")) continue;
        const Token* type = token - (token[-1].is_any("&*") ? 2 : 1);
        if (type->is_identifier() || type->is("auto") || type->is('>')) return token;
    }
    return nullptr;
}

} // namespace

const BindingFunction* find_binding_function(std::string_view name) {
    return first_where(binding_functions,
                       [&](const BindingFunction& one) { return one.name == name || one.successor == name; });
}

Tokens reference_argument(const WrittenCode& code, const Token* name) {
    const BindingFunction* function = name->is_name() ? find_binding_function(name->text()) : nullptr;
    return function != nullptr ? argument_after(code, name, function->reference) : Tokens();
}

Tokens pasted_name_from(const Token* first) {
    const Token* last = first;
    while (last[1].is("##"))
        last += 2;
    return {first, last + 1};
}

Tokens pasted_name_up_to(const Token* last) {
    const Token* first = last;
    while (first[-1].is("##"))
        first -= 2;
    return {first, last + 1};
}

References::References(std::vector<const Outline*> files) : files_(std::move(files)) {
    // Another name for a type may be used in a file that comes earlier in the list.
    for (std::size_t known = SIZE_MAX; known != aliases_.size();) {
        known = aliases_.size();
        type_uses_.clear();
        for (const Outline* outline : files_)
            for (const Token& token : code_of(*outline).tokens())
                if (const Tokens type = type_at(code_of(*outline), &token); !type.empty())
                    read_type_use(*outline, type);
    }
    for (const Outline* outline : files_)
        read_other_names(code_of(*outline));
}

Tokens References::type_at(const WrittenCode& code, const Token* token) const {
    if (!token->is_identifier() || token[-1].selects_member()) return {};
    const bool is_alias = aliases_.contains(token->text());
    const bool is_template = is_one_of(token->text(), {"texture", "surface", "TypedTexture"}) && token[1].is('<') &&
                             !(token[-1].is("::") && token[-2].is_identifier());
    if (!is_alias && !is_template) return {};
    const Tokens rest = code.from(token);
    const auto end = token[1].is('<') ? skip_template_arguments(rest, 1) : std::optional<std::size_t>(1);
    const bool starts_with_type = token[2].is_name() && (!token->is("surface") || token[2].is("void"));
    return end && (is_alias || starts_with_type) ? rest.first(*end) : Tokens();
}

void References::read_type_use(const Outline& outline, Tokens type) {
    const WrittenCode& code = code_of(outline);
    const Token* first = type.data();
    while (first[-1].is(Role::specifier) || first[-1].is("::"))
        --first;
    TypeUse use{&outline, {first, type.data()}, type};
    const Token* next = type.data() + type.size();
    const Routine* routine = code.routine_around(type.data());
    const bool is_in_macro = routine != nullptr && routine->is_macro;
    if (use.has("typedef") && next->is_identifier()) aliases_.insert(next->text());
    else if (first[-1].is('=') && first[-3].is("using")) aliases_.insert(first[-2].text());
    else if (is_in_macro && first == routine->body().data() && next->begin == next->end)
        aliases_.insert(routine->name->text());
    else if ((routine == nullptr || is_in_macro) && !first[-1].is_any("(,<")) {
        const Tokens rest = code.from(next);
        std::size_t end = 0;
        while (end < rest.size() && !rest[end].is_any(";{"))
            end = index_after(rest, end);
        for (const Tokens declarator : split_list(rest.first(std::min(end, rest.size())))) {
            const auto name = std::ranges::find_if(declarator, &Token::is_identifier);
            if (name == declarator.end()) continue;
            const Tokens pasted = pasted_name_from(&*name);
            const Token* after = pasted.data() + pasted.size();
            if (pasted.size() == 1 && !(is_in_macro && routine->parameter_named(name->text())))
                names_.insert(name->text());
            if (name == declarator.begin() && (!after->is('(') || opens_constructor_arguments(after)))
                use.variables.push_back(declarator);
        }
    }
    type_uses_.push_back(std::move(use));
}

/// What is bound is a reference, even if a macro declared it.
void References::read_other_names(const WrittenCode& code) {
    for (const Token& token : code.tokens()) {
        const Tokens bound = bound_by(code, &token);
        const Routine* routine = bound.size() == 1 ? code.routine_around(&token) : nullptr;
        if (routine != nullptr && !routine->parameter_named(bound[0].text())) names_.insert(bound[0].text());
    }
}

bool References::is_reference(const WrittenCode& code, Tokens expression, int depth) const {
    expression = without_parentheses(expression);
    if (!expression.empty() && expression[0].is_any("&*")) expression = expression.subspan(1);
    while (expression.size() > 2 && expression[1].is("::"))
        expression = expression.subspan(2);
    if (expression.empty() || !expression[0].is_identifier()) return false;
    const Token* name = expression.data();
    if (name[1].is("##")) return true;
    const Routine* routine = code.routine_around(name);
    if (expression.size() > 1) return name[1].is_any("(<") && names_.contains(name->text());
    if (routine == nullptr) return names_.contains(name->text());
    if (const Token* local = local_declaration(*routine, name))
        return local[1].is('=') && is_reference(code, {local + 2, local[2].is('&') ? 2U : 1U}, depth + 1);
    const auto parameter = routine->parameter_named(name->text());
    return parameter ? is_given_reference(code, *routine, *parameter, depth) : names_.contains(name->text());
}

bool References::is_given_reference(const WrittenCode& code, const Routine& routine, std::size_t parameter,
                                    int depth) const {
    const Tokens declaration = routine.parameters()[parameter];
    const auto names_type = [&](const Token& token) { return !type_at(code, &token).empty(); };
    const auto binds_it = [&](const Token& token) {
        const Tokens bound = bound_by(code, &token);
        return bound.size() == 1 && bound[0].is(name_of_parameter(declaration));
    };
    if (std::ranges::any_of(declaration, names_type) || std::ranges::any_of(routine.body(), binds_it)) return true;
    if (constexpr int deepest_calls = 3; depth >= deepest_calls) return false;
    for (const Outline* outline : files_) {
        const WrittenCode& caller = code_of(*outline);
        for (const Token& token : caller.tokens()) {
            if (token.text() != routine.name->text() || caller.routine_around(&token) == nullptr) continue;
            if (is_reference(caller, argument_after(caller, &token, parameter), depth + 1)) return true;
        }
    }
    return false;
}

} // namespace cudagen::rewrites
