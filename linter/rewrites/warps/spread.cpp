// The part of Divergence that tells which values differ within a warp.
#include "linter/analysis/source/scope.h"
#include "linter/rewrites/warps/divergence.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::rewrites {

using namespace source;

namespace {

constexpr int threads_in_warp = 32;
constexpr int deepest_definitions = 8;

bool is_x_of(Tokens expression, std::string_view variable) {
    return expression.size() == 3 && expression[0].is(variable) && expression[2].is("x");
}

/// Gives equal results for equal arguments.
bool is_plain_function(std::string_view name) {
    return is_one_of(name, {"min",   "max",    "abs",   "fminf", "fmaxf",   "fabs",     "fabsf",
                            "sqrt",  "sqrtf",  "ceil",  "ceilf", "floor",   "floorf",   "log2",
                            "log2f", "__popc", "__ffs", "__clz", "__mul24", "__umul24", "__ldg"});
}

/// The value of a macro without parameters, or of a function that only returns one.
Tokens result_of(const Routine& routine, Tokens body) {
    if (!routine.parameters().empty() || body.empty() || std::ranges::count(body, ';', &Token::symbol) != 1) return {};
    return routine.is_macro       ? body.first(body.size() - 1)
           : body[0].is("return") ? body.subspan(1, body.size() - 2)
                                  : Tokens();
}

} // namespace

Divergence::Frame& Divergence::frame_of(const Place& place) {
    const auto [known, is_new] = frames_.try_emplace(place.routine);
    Frame& frame = known->second;
    if (!is_new) return frame;
    frame.place = place;
    frame.body = Body::read(place.routine->definition);
    const std::vector<Variable>& variables = frame.body->variables;
    // A recursive call sees these while they are being worked out.
    frame.variables.assign(variables.size(), Spread::varying);
    std::vector<Spread> spreads(variables.size(), Spread::uniform);
    for (std::size_t i = 0; i < frame.body->parameter_count; ++i)
        spreads[i] = spread_of_parameter(*place.routine, i);
    frame.variables = spreads;
    for (bool grew = true; grew;) {
        grew = false;
        for (std::size_t i = 0; i < variables.size(); ++i) {
            const Spread spread =
                frame.variables[i] == Spread::varying ? Spread::varying : spread_of_changes(frame, variables[i]);
            grew = grew || spread > frame.variables[i];
            frame.variables[i] = std::max(frame.variables[i], spread);
        }
    }
    return frame;
}

Divergence::Spread Divergence::spread_of_parameter(const Routine& routine, std::size_t index) {
    if (routine.has_specifier("__global__")) return Spread::uniform;
    std::optional<Spread> common;
    const auto [first, last] = uses_.equal_range(routine.name->text());
    for (auto use = first; use != last; ++use) {
        const Place& call = use->second;
        const auto arguments = arguments_after(*call.code, call.token);
        if (!arguments || call.routine->definition.size() > longest_body) return Spread::varying;
        if (index >= arguments->size()) continue;
        const Frame& caller = frame_of(call);
        const Tokens written = (*arguments)[index];
        const Tokens argument(caller.body->tokens.data() + (written.data() - call.routine->definition.data()),
                              written.size());
        const Spread spread = spread_of(caller, argument);
        common = !common || common == spread ? spread : Spread::varying;
    }
    return common.value_or(Spread::uniform);
}

bool Divergence::may_be_set_by_callee(const Token* use, const Token* next) const {
    if (!use[-1].is_any("(,") || !next->is_any(",)")) return false;
    const Token* open = use - 1;
    while (!open->is_any("([{;"))
        open += std::min(open->partner, 0) - 1;
    const auto [first, last] = definitions_.equal_range(open->is('(') ? open[-1].text() : "");
    return std::any_of(first, last, [](const auto& callee) {
        const Routine& routine = *callee.second.routine;
        if (routine.is_macro) return std::ranges::any_of(routine.body(), is_assignment);
        return std::ranges::any_of(routine.parameters(), [](Tokens parameter) {
            return has_item(parameter, '&', &Token::symbol) && !parameter[0].is("const");
        });
    });
}

Divergence::Spread Divergence::spread_of_changes(const Frame& frame, const Variable& variable) {
    // All threads that read one place of shared memory see one value.
    if (variable.name == nullptr || variable.is_shared) return Spread::uniform;
    const Spread initial = spread_of(frame, variable.initializer);
    const bool is_number = initial == Spread::thread_number || variable.is_parameter;
    for (const Token* use : variable.uses) {
        const Token* next = use + 1;
        while (next->is('[') || next->selects_member())
            next += next->is('[') ? next->partner + 1 : 2;
        const bool is_stepped = next->is("++") || next->is("--") || use[-1].is("++") || use[-1].is("--");
        const bool is_pointed_to = variable.is_pointer() && (next != use + 1 || use[-1].is('*'));
        const bool escapes = may_be_set_by_callee(use, next) || (use[-1].is('&') && is_unary(use - 1)) ||
                             (use[-1].is('(') && use[-2].kind == Token::Kind::string && contains(use[-2].text(), "="));
        if (is_pointed_to || !(is_assignment(*next) || is_stepped || escapes)) continue;
        const bool stays_uniform = !escapes && spread_of(frame, Tokens(use + 1, next)) == Spread::uniform &&
                                   (is_stepped || spread_of(frame, expression_from(next + 1)) == Spread::uniform) &&
                                   varying_branch_around(frame, use, variable.name).empty() &&
                                   varying_exit(frame, use).empty();
        const auto index = static_cast<std::size_t>(&variable - frame.body->variables.data());
        if (!stays_uniform || (is_number && frame.variables[index] == Spread::thread_number)) return Spread::varying;
    }
    return initial;
}

Divergence::Spread Divergence::spread_of(const Frame& frame, Tokens expression) {
    expression = without_casts(expression);
    if (is_x_of(expression, "threadIdx")) return Spread::thread_number;
    if (expression.size() == 1) return spread_of_name(frame, expression.data());
    const auto binary = as_binary(expression);
    if (!binary) return spread_of_operands(frame, expression);
    const auto& [left, operation, right] = *binary;
    if (operation == "?") return spread_of_operands(frame, expression);
    const Spread first = spread_of(frame, left);
    const Spread second = spread_of(frame, right);
    if (first == Spread::uniform && second == Spread::uniform) return Spread::uniform;
    if (operation == "+" && second == Spread::thread_number && first == Spread::uniform &&
        is_multiple_of_warp(frame, left))
        return Spread::thread_number;
    if (first != Spread::thread_number || second != Spread::uniform) return Spread::varying;
    if (is_multiple_of_warp(frame, right) && is_one_of(operation, {"+", "%"})) return Spread::thread_number;
    const Integer number = constant(&frame, right);
    constexpr int bits_of_lane = 5;
    const bool names_warp =
        (is_one_of(operation, {"/", "<", ">=", "&"}) && is_multiple_of_warp(frame, right)) ||
        (operation == ">>" && number >= bits_of_lane) ||
        (is_one_of(operation, {">", "<="}) && number && *number % threads_in_warp == threads_in_warp - 1);
    return names_warp ? Spread::uniform : Spread::varying;
}

Divergence::Spread Divergence::spread_of_operands(const Frame& frame, Tokens expression) {
    const auto is_uniform = [&](Tokens part) { return spread_of(frame, part) == Spread::uniform; };
    for (std::size_t at = 0; at < expression.size(); at = index_after(expression, at)) {
        const Token* token = &expression[at];
        if (token->partner > 0 && index_after(expression, at) <= expression.size()) {
            if (!std::ranges::all_of(split_list(inside(expression, at)), is_uniform)) return Spread::varying;
        } else if (token->is_identifier() && token[1].opens('(') && at + 1 < expression.size()) {
            if (!gives_uniform_result(frame, token, split_list(inside(expression, ++at)))) return Spread::varying;
        } else if (!token[-1].selects_member() && spread_of_name(frame, token) != Spread::uniform) {
            return Spread::varying;
        }
    }
    return Spread::uniform;
}

Divergence::Spread Divergence::spread_of_name(const Frame& frame, const Token* name) {
    if (name->is("threadIdx") || name->is("this")) return Spread::varying;
    if (!name->is_identifier() || name->is(Role::index_variable) || name->is("warpSize")) return Spread::uniform;
    if (const Variable* variable = frame.body->variable_at(name))
        return frame.variables[static_cast<std::size_t>(variable - frame.body->variables.data())];
    const Routine& routine = *frame.place.routine;
    if (const auto parameter = routine.parameter_named(name->text())) return frame.variables[*parameter];
    if (const auto [first, last] = definitions_.equal_range(name->text()); first != last) {
        const Routine& other = *first->second.routine;
        if (std::none_of(first, last, [&](const auto& one) { return may_tell_threads_apart(*one.second.routine); }))
            return Spread::uniform;
        if (std::next(first) != last || result_of(other, other.body()).empty() || depth_ >= deepest_definitions)
            return Spread::varying;
        ++depth_;
        const Frame& inner = frame_of(first->second);
        const Tokens tokens = inner.body->tokens;
        const Spread spread = spread_of(inner, result_of(other, inside(tokens, partner_of(tokens, tokens.size() - 1))));
        --depth_;
        return spread;
    }
    // Anything else in a macro or a method may be a variable of each thread's own.
    const bool is_constant = globals_.contains(name->text()) || routine.has_specifier(name->text()) ||
                             to_upper(name->text()) == name->text();
    return is_constant || routine.has_specifier("__global__") ? Spread::uniform : Spread::varying;
}

bool Divergence::gives_uniform_result(const Frame& frame, const Token* name, const std::vector<Tokens>& arguments) {
    const auto is_uniform = [&](Tokens part) { return spread_of(frame, part) == Spread::uniform; };
    if (is_one_of(name->text(), {"any", "all", "ballot", "__any", "__all", "__ballot", "__any_sync", "__all_sync",
                                 "__ballot_sync"}) ||
        name->text().starts_with("__syncthreads_"))
        return true;
    if ((name->is("__shfl") && arguments.size() == 2) || (name->is("__shfl_sync") && arguments.size() == 3))
        return is_uniform(arguments.back());
    const bool is_known = is_plain_function(name->text()) ||
                          (definitions_.contains(name->text()) && spread_of_name(frame, name) == Spread::uniform);
    return is_known && std::ranges::all_of(arguments, is_uniform);
}

bool Divergence::may_tell_threads_apart(const Routine& routine, int depth) {
    return depth > deepest_definitions / 2 || std::ranges::any_of(routine.body(), [&](const Token& token) {
               if (token.is("threadIdx") || token.is("asm") || token.is("__asm__") || token.is("this")) return true;
               if (!token.is_identifier() || token.is(Role::index_variable) || is_plain_function(token.text()))
                   return false;
               const auto [first, last] = definitions_.equal_range(token.text());
               // A macro may name a variable of the function that uses it.
               if (first == last)
                   return (&token)[1].is('(') ||
                          (routine.is_macro && !(&token)[-1].selects_member() && !token.is("warpSize") &&
                           !routine.parameter_named(token.text()) && !globals_.contains(token.text()));
               return std::any_of(first, last, [&](const auto& one) {
                   return may_tell_threads_apart(*one.second.routine, depth + 1);
               });
           });
}

bool Divergence::is_multiple_of_warp(const Frame& frame, Tokens expression) {
    expression = without_casts(expression);
    if (const Integer number = constant(&frame, expression)) return *number % threads_in_warp == 0;
    if (is_x_of(expression, "blockDim")) return true;
    if (const auto call = as_call(expression); call && is_one_of(call->name, {"__mul24", "__umul24"}))
        return std::ranges::any_of(call->arguments, [&](Tokens factor) { return is_multiple_of_warp(frame, factor); });
    const auto binary = as_binary(expression);
    if (!binary || !is_one_of(binary->operation, {"*", "+"})) return false;
    const bool first = is_multiple_of_warp(frame, binary->left);
    const bool second = is_multiple_of_warp(frame, binary->right);
    return binary->operation == "*" ? first || second : first && second;
}

Integer Divergence::constant(const Frame* frame, Tokens expression, int depth) {
    return evaluate(expression, [&](Tokens operand) -> Integer {
        if (operand.size() != 1 || depth > deepest_definitions) return std::nullopt;
        const std::string_view name = operand[0].text();
        if (name == "warpSize") return threads_in_warp;
        const Variable* variable = frame != nullptr ? frame->body->variable_at(operand.data()) : nullptr;
        const bool is_local = variable != nullptr;
        if (const auto global = globals_.find(name); !is_local && global != globals_.end()) variable = global->second;
        if (variable != nullptr)
            return variable->is_const ? constant(is_local ? frame : nullptr, variable->initializer, depth + 1)
                                      : std::nullopt;
        if (definitions_.count(name) != 1) return std::nullopt;
        const Routine& macro = *definitions_.find(name)->second.routine;
        return constant(nullptr, result_of(macro, macro.body()), depth + 1);
    });
}

} // namespace cudagen::rewrites
