#include "linter/analysis/source/scope.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::source {
namespace {

constexpr std::size_t work_budget = 200'000;
constexpr std::size_t work_of_a_look_up = 8;
constexpr int deepest_definition = 8;

/// `long`, `size_t` and pointers are left out, since they differ between platforms.
Integer size_of_basic_type(std::string_view name) {
    if (is_one_of(name, {"char", "bool", "int8_t", "uint8_t"})) return 1;
    if (is_one_of(name, {"short", "int16_t", "uint16_t", "half", "__half", "uchar2", "char2"})) return 2;
    if (is_one_of(name, {"int", "unsigned", "signed", "float", "int32_t", "uint32_t", "uint", "uchar4", "char4"}))
        return 4;
    if (is_one_of(name, {"double", "int64_t", "uint64_t", "float2", "int2", "uint2", "cuComplex", "cufftComplex"}))
        return 8;
    if (is_one_of(name, {"float3", "int3", "uint3"})) return 12;
    if (is_one_of(name, {"float4", "int4", "uint4", "double2", "cuDoubleComplex", "cufftDoubleComplex"})) return 16;
    return std::nullopt;
}

/// Functions that are never in view, and take their arguments by value.
bool takes_values(const Call& call) {
    return call.is_launch() || call.name->text.starts_with("cuda") || call.name->library != nullptr ||
           is_one_of(call.name->text, {"malloc",  "calloc",  "free",  "memset", "memcpy", "memcmp", "printf",
                                       "fprintf", "sprintf", "fread", "fwrite", "dim3",   "ceil",   "ceilf",
                                       "floor",   "sqrt",    "min",   "max",    "assert", "size_t"});
}

/// The step of a `for` stands before the body, but runs after it.
bool is_in_loop_head(const Body& body, const Token* token) {
    const Block& block = *body.blocks_around(token).front();
    return block.kind == Block::Kind::loop &&
           (is_within(token, block.condition) || is_within(token - 1, block.condition));
}

} // namespace

bool is_in_lambda(const Scope& scope, const Token* token) {
    return has_item(scope.body.blocks_around(token), Block::Kind::lambda, &Block::kind);
}

bool has_own_class(const Scope& scope, const Variable& variable) {
    return !variable.is_pointer() && !scope.unit.definitions_of(variable.type).empty();
}

bool is_assignment(const Token& token) {
    return token.kind == Token::Kind::punctuation && token.text().ends_with('=') &&
           !is_one_of(token.text(), {"==", "!=", "<=", ">="});
}

bool is_unary(const Token* operation) {
    const Token& before = operation[-1];
    if (before.is(')')) {
        const Token& opener = (&before)[before.partner - 1];
        return operation[-2].is('*') || operation[-2].is(Role::basic_type) ||
               is_one_of(opener.text(), {"if", "for", "while"});
    }
    return before.is(Role::keyword) ||
           (before.kind == Token::Kind::punctuation && !before.is(']') && !before.is("++") && !before.is("--"));
}

Tokens expression_from(const Token* first) {
    // A body ends with a brace, so this stops within it.
    const Token* end = first;
    while (!end->is_any(";,)]}"))
        end += 1 + std::max(end->partner, 0);
    return {first, end};
}

bool Scope::spend(std::size_t work) const { return (spent_ += work) < work_budget; }

bool Scope::owns(const Token* token) const { return body.blocks.front().contains(token); }

const Token* Scope::end_of(const Call& call) const { return &body.tokens[partner_of(body.tokens, call.arguments)]; }

std::vector<Tokens> Scope::arguments_of(const Call& call) const {
    return split_list(inside(body.tokens, call.arguments));
}

std::vector<Tokens> Scope::configuration_of(const Call& launch) const {
    Tokens tokens = inside(body.tokens, launch.launch);
    while (!tokens.empty() && (tokens.back().is('>') || tokens.back().is(">>")))
        tokens = tokens.first(tokens.size() - 1);
    return split_list(tokens);
}

ArgumentPlace Scope::argument_around(const Token* token) const {
    const Token* statement = token;
    while (statement > body.tokens.data() && !statement->is(';') && spend())
        --statement;
    const auto& calls = function->calls;
    for (auto call = std::ranges::lower_bound(calls, body.index_of(token), {}, &Call::at); call != calls.begin();) {
        if (name_of(*--call) < statement) break;
        if (end_of(*call) < token) continue;
        const std::vector<Tokens> arguments = arguments_of(*call);
        for (std::size_t i = 0; i < arguments.size(); ++i)
            if (is_within(token, arguments[i])) return {&*call, i, arguments[i]};
    }
    return {};
}

Span Scope::span_of(Tokens tokens) const {
    if (tokens.empty() || !owns(tokens.data())) return {};
    return {function->where.file, std::ranges::min(tokens, {}, &Token::begin).begin,
            std::ranges::max(tokens, {}, &Token::end).end};
}

Span Scope::editable_span(Tokens tokens) const {
    if (tokens.empty() || !owns(tokens.data())) return {};
    const Span span = span_of(tokens);
    const auto overlaps = [&](const Token& token) {
        return token.from_macro && token.begin < span.end && span.begin < token.end;
    };
    const bool first_shared = tokens.front().from_macro && overlaps(tokens.data()[-1]);
    const bool last_shared = tokens.back().from_macro && overlaps(tokens.data()[tokens.size()]);
    return first_shared || last_shared ? Span{} : span;
}

std::string Scope::text_of(Tokens tokens) const {
    std::string text;
    if (const Span written = editable_span(tokens)) {
        for (const std::string_view word : split_words(cudagen::text_of(written)))
            text.append(text.empty() ? "" : " ").append(word);
        return text;
    }
    for (const Token& token : tokens)
        text.append(!text.empty() && is_word_char(text.back()) && token.is_name() ? " " : "").append(token.text());
    return text;
}

const Variable* Scope::variable_at(const Token* token) const {
    if (!token->is_identifier()) return nullptr;
    if (owns(token)) {
        if (const Variable* local = body.variable_at(token)) return local;
        // In a member function the name may be a member's.
        if (token[-1].selects_member() || token[-1].is("::") || function->is_member) return nullptr;
    }
    const auto globals = spend(work_of_a_look_up) ? unit.globals_named(token->word) : std::vector<const Global*>{};
    return globals.size() == 1 && !globals.front()->variable.is_alias ? &globals.front()->variable : nullptr;
}

const Variable* Scope::variable_of(Tokens expression) const {
    expression = without_casts(expression);
    return expression.size() == 1 ? variable_at(expression.data()) : nullptr;
}

bool Scope::may_change(const ArgumentPlace& place) const {
    if (takes_values(*place.call)) return false;
    const auto callees = unit.functions_named(place.call->name);
    return !spend(work_of_a_look_up) || callees.empty() ||
           std::ranges::any_of(callees,
                               [&](const FunctionInUnit& callee) { return callee->takes_reference(place.index); });
}

/// With a `member`, changes of the other members do not count.
std::optional<Definition> Scope::change_at(const Token* use, std::string_view member) const {
    const bool of_member = use[1].is('.');
    if (of_member && !member.empty() && !use[2].is(member)) return std::nullopt;
    const Token* next = use + (of_member && use[2].is_name() ? 3 : 1);
    if (next->is('[') || next->is("->") || (use[-1].is('*') && is_unary(use - 1) && is_assignment(*next)))
        return std::nullopt;
    if (is_assignment(*next)) {
        const Tokens value = expression_from(next + 1);
        const bool gives_value = next->is('=') && (!of_member || !member.empty());
        return Definition{value.data() + value.size(), gives_value ? value : Tokens{}, {}, false, of_member};
    }
    if (next->is("++") || next->is("--") || use[-1].is("++") || use[-1].is("--") || use[-1].is(">>") ||
        (of_member && next->is('(') && !is_one_of(use[2].text(), {"size", "data", "begin", "end", "front", "back"})))
        return Definition{next};
    const Token* operand = use[-1].is('(') && next->is(')') && use[-2].is('&') ? use - 1 : use;
    if (operand[-1].is('&') && is_unary(operand - 1)) {
        const ArgumentPlace place = argument_around(use);
        return Definition{place.call != nullptr ? end_of(*place.call) : next, {}, place};
    }
    // `T& other = x;` lets x change unseen.
    if (use[-1].is('=') && use[-3].is('&') && next->is(';')) return Definition{next};
    if (!use[-1].is_any("(,") || !next->is_any(",)")) return std::nullopt;
    const ArgumentPlace place = argument_around(use);
    if (place.call == nullptr || !may_change(place)) return std::nullopt;
    return Definition{end_of(*place.call)};
}

std::optional<Definition> Scope::definition_at(const Token* use, std::string_view member) const {
    const Variable* variable = variable_at(use);
    if (variable == nullptr || !variable->name->certain || !spend(variable->uses.size() + 1)) return std::nullopt;
    Definition last{.at = variable->name, .value = variable->initializer, .is_declaration = true};
    if (variable->is_const) return last;
    if (variable->is_static || variable->is_reference || !owns(variable->name)) return std::nullopt;
    const Token* next_change = nullptr;
    for (const Token* other : variable->uses) {
        const auto change = change_at(other, member);
        if (!change) continue;
        const auto hides = [&](const Block* block) {
            return block->kind == Block::Kind::lambda && !block->contains(use);
        };
        if (std::ranges::any_of(body.blocks_around(other), hides)) return std::nullopt;
        if (change->at < use) last = *change;
        else if (next_change == nullptr) next_change = change->at;
    }
    const auto repeats_after_change = [&](const Block* block) {
        if (block->kind == Block::Kind::lambda) return !block->contains(last.at);
        return block->kind == Block::Kind::loop &&
               (is_within(last.at, block->condition) || (block->contains(next_change) && !block->contains(last.at)));
    };
    if (!last.at->certain || last.at >= use || !body.always_runs_with(last.at, use) ||
        (!last.is_declaration && is_in_loop_head(body, last.at)) ||
        (next_change != nullptr && std::ranges::any_of(body.blocks_around(use), repeats_after_change)))
        return std::nullopt;
    return last;
}

const Token* Scope::last_change_before(const Token* use) const {
    const Variable* variable = variable_at(use);
    if (variable == nullptr || variable->is_const) return nullptr;
    if (!spend(variable->uses.size())) return use;
    const Token* last = nullptr;
    for (const Token* other : variable->uses)
        if (const auto change = change_at(other, {}); change && change->at < use) last = change->at;
    return last;
}

bool Scope::means_the_same_at(Tokens expression, const Token* point) const {
    return std::ranges::all_of(expression, [&](const Token& token) {
        const Variable* variable = body.variable_at(&token);
        if (variable == nullptr) return true;
        const auto changes_it = [&](const Token* use) { return use > &token && use < point && change_at(use, {}); };
        return body.blocks_around(variable->name).front()->contains(point) &&
               std::ranges::none_of(variable->uses, changes_it);
    });
}

Tokens Scope::resolved(Tokens expression) const {
    for (int step = 0; step < deepest_definition; ++step) {
        expression = without_casts(expression);
        const auto definition = expression.size() == 1 ? definition_at(expression.data()) : std::nullopt;
        if (!definition || definition->value.empty() || variable_at(expression.data())->is_array()) break;
        expression = definition->value;
    }
    return expression;
}

bool Scope::may_run(const Token* token) const {
    return token->certain && std::ranges::none_of(body.blocks_around(token), [&](const Block* block) {
               const Integer condition = block->kind == Block::Kind::branch ? constant(block->condition) : std::nullopt;
               return condition && (*condition != 0) == block->is_else;
           });
}

Integer Scope::constant(Tokens expression) const {
    if (depth_ >= deepest_definition || !spend(expression.size())) return std::nullopt;
    ++depth_;
    const Integer value = evaluate(expression, [&](Tokens operand) { return constant_operand(operand); });
    --depth_;
    return value;
}

Integer Scope::constant_operand(Tokens operand) const {
    const auto is_floating = [](const Token& token) { return token.is("float") || token.is("double"); };
    if (const Tokens bare = without_casts(operand); bare.size() < operand.size())
        return std::any_of(operand.data(), bare.data(), is_floating) ? std::nullopt : constant(bare);
    if (operand.size() == 3 && operand[1].is('.')) return axis_of(*this, operand.first(1), operand[2].text()).value;
    if (operand.size() != 1) return std::nullopt;
    const auto definition = definition_at(operand.data());
    if (!definition) return std::nullopt;
    const Variable& variable = *variable_at(operand.data());
    const std::string_view type = variable.type->text;
    const bool is_integer = is_one_of(type, {"int", "unsigned", "long", "short", "auto", "bool", "uint"}) ||
                            type.ends_with("size_t") || (contains(type, "int") && type.ends_with("_t"));
    return is_integer && variable.is_value() ? constant(definition->value) : std::nullopt;
}

Integer Scope::size_of_type(const Word* type) const {
    for (int step = 0; step < deepest_definition && type != nullptr; ++step) {
        if (const Integer size = size_of_basic_type(type->text)) return size;
        const auto globals = unit.globals_named(type);
        if (globals.size() != 1) break;
        const Variable& alias = globals.front()->variable;
        type = alias.is_alias && alias.name->certain && alias.is_value() ? alias.type : nullptr;
    }
    return std::nullopt;
}

Axis axis_of(const Scope& scope, Tokens expression, std::string_view axis) {
    expression = without_casts(expression);
    std::vector<Tokens> components{expression};
    const Variable* variable = scope.variable_of(expression);
    if (const auto call = as_call(expression); call && call->name == "dim3") {
        components = call->arguments;
    } else if (!expression.empty() && expression.front().is('{')) {
        components = split_list(inside(expression, 0));
    } else if (variable != nullptr && is_one_of(variable->type->text, {"dim3", "auto"})) {
        const auto definition = scope.definition_at(expression.data(), axis);
        const bool is_plain = definition && variable->is_value() && scope.spend(1000);
        if (!is_plain || (definition->value.empty() && (!definition->is_declaration || variable->is_parameter)))
            return {};
        if (definition->of_member) return {definition->value, scope.constant(definition->value)};
        components = split_list(definition->value);
        if (components.size() == 1) return axis_of(scope, components.front(), axis);
    } else if (axis != "x") {
        // A plain number, or else something of type dim3 that is not in view.
        const bool is_number = scope.constant(expression) || as_binary(expression) ||
                               (variable != nullptr && variable->type->role == Role::basic_type);
        return is_number && as_binary(expression).value_or(BinaryExpression{}).operation != "?" ? Axis{{}, 1} : Axis{};
    }
    const std::size_t index = std::string_view("xyz").find(axis);
    if (index == std::string_view::npos) return {};
    return index < components.size() ? Axis{components[index], scope.constant(components[index])} : Axis{{}, 1};
}

} // namespace cudagen::source
