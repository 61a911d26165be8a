#include "linter/rewrites/warps/divergence.h"

#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>
#include <utility>

namespace cudagen::rewrites {

using namespace source;

namespace {

/// What decides whether a block runs, or runs again.
Tokens test_of(const Block& block) {
    if (block.kind != Block::Kind::loop) return block.condition;
    if (block.tokens.front().is("do")) {
        const std::size_t close = block.tokens.size() - 2;
        return block.tokens[close].partner < 0 ? inside(block.tokens, partner_of(block.tokens, close)) : block.tokens;
    }
    const auto first = std::ranges::find(block.condition, ';', &Token::symbol);
    if (first == block.condition.end()) return block.condition;
    return {first + 1, std::ranges::find(first + 1, block.condition.end(), ';', &Token::symbol)};
}

} // namespace

Divergence::Divergence(const std::vector<const Outline*>& files) {
    for (const Outline* outline : files) {
        for (const Routine& routine : code_of(*outline).routines())
            definitions_.emplace(routine.name->text(), Place{&code_of(*outline), &routine, routine.name});
        for (const Global& global : outline->globals)
            globals_.emplace(global.variable.name->text(), &global.variable);
    }
    for (const auto& [name, place] : definitions_)
        for (const Token& token : place.routine->body())
            if (token.is_identifier() && definitions_.contains(token.text()))
                uses_.emplace(token.text(), Place{place.code, place.routine, &token});
}

Span Divergence::cause_at(const WrittenCode& code, const Token* token) {
    const Routine* routine = code.routine_around(token);
    if (routine == nullptr || routine->definition.size() > longest_body) return code.span_of(token);
    const Frame& frame = frame_of({&code, routine});
    const Token* inner = frame.body->tokens.data() + (token - routine->definition.data());
    Tokens cause = varying_branch_around(frame, inner);
    if (cause.empty()) cause = varying_operand_before(frame, inner);
    if (cause.empty()) cause = varying_exit(frame, inner);
    if (cause.empty()) cause = branch_in_macro_before(frame, inner);
    // What calls an operator does not name it.
    if (cause.empty() && !routine->name->is_identifier()) cause = {routine->name, 1};
    return cause.empty() ? cause_in_callers(*routine) : code.span_of(cause);
}

Span Divergence::cause_in_callers(const Routine& routine) {
    if (routine.has_specifier("__global__")) return {};
    const auto [known, is_new] = causes_in_callers_.try_emplace(&routine);
    if (!is_new) return known->second;
    const auto [first, last] = uses_.equal_range(routine.name->text());
    for (auto use = first; use != last && !known->second; ++use)
        known->second = cause_at(*use->second.code, use->second.token);
    return known->second;
}

Tokens Divergence::varying_condition(const Frame& frame, const Block& block) {
    if (block.kind == Block::Kind::lambda) return block.tokens.first(1);
    const Tokens test = test_of(block);
    return spread_of(frame, test) == Spread::uniform ? Tokens() : test;
}

/// Leaves out the blocks that also hold `outside`.
Tokens Divergence::varying_branch_around(const Frame& frame, const Token* token, const Token* outside) {
    for (const Block* block : frame.body->blocks_around(token)) {
        if (outside != nullptr && block->contains(outside)) break;
        if (const Tokens test = varying_condition(frame, *block); !test.empty()) return test;
    }
    return {};
}

/// An earlier macro that ends in a condition, such as `#define EVEN if (threadIdx.x % 2 == 0)`, may govern the token.
Tokens Divergence::branch_in_macro_before(const Frame& frame, const Token* token) {
    const auto opens_branch = [&](const auto& definition) {
        const Routine& macro = *definition.second.routine;
        const Tokens body = macro.body();
        return macro.is_macro && body.size() > 3 && is_one_of(body[0].text(), {"if", "for", "while"}) &&
               static_cast<std::size_t>(body[1].partner) + 3 >= body.size() && may_tell_threads_apart(macro);
    };
    for (const Token* at = frame.body->tokens.data(); at < token; ++at)
        if (const auto [first, last] = definitions_.equal_range(at->text());
            !at[1].is('(') && std::any_of(first, last, opens_branch))
            return {at, 1};
    return {};
}

/// The left side of a `&&`, `||` or `?` that decides whether the token is reached.
Tokens Divergence::varying_operand_before(const Frame& frame, const Token* token) {
    const Token* operation = nullptr;
    for (const Token* at = token - 1; at > frame.body->tokens.data(); --at) {
        const bool starts_operand = at->is_any(";{}(,[=") || at->is("return");
        if (starts_operand && operation != nullptr) {
            const Tokens operand(at + 1, std::exchange(operation, nullptr));
            if (spread_of(frame, operand) != Spread::uniform) return operand;
        }
        if (at->is_any(";{}")) break;
        if (at->partner < 0) at += at->partner;
        else if (operation == nullptr && (at->is("&&") || at->is("||") || at->is('?'))) operation = at;
    }
    return {};
}

/// The condition under which some threads jump past the token. Those that leave a kernel are not waited for.
Tokens Divergence::varying_exit(const Frame& frame, const Token* token) {
    const auto is_loop = [](const Block* block) { return block->kind == Block::Kind::loop; };
    const auto holds_token = [&](const Block* loop) { return loop->contains(token); };
    for (const Token& jump : frame.body->tokens) {
        const bool leaves_loop = jump.is("break") || jump.is("continue");
        const bool returns = jump.is("return") && !frame.place.routine->has_specifier("__global__");
        if (!leaves_loop && !returns && !jump.is("goto")) continue;
        const std::vector<const Block*> loops = filtered(frame.body->blocks_around(&jump), is_loop);
        const bool skips_token = leaves_loop ? !loops.empty() && holds_token(loops.front())
                                             : &jump < token || std::ranges::any_of(loops, holds_token);
        if (const Tokens test = skips_token ? varying_branch_around(frame, &jump) : Tokens(); !test.empty())
            return test;
    }
    return {};
}

} // namespace cudagen::rewrites
