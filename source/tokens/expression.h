#pragma once

#include "source/tokens/token.h"

#include <functional>
#include <optional>
#include <vector>

/// An expression is a run of tokens with paired brackets, which these functions take apart one level at a time.
/// What they do not understand comes back whole, or as nothing.
namespace cudagen::source {

/// What stands between the bracket at `open` and its partner.
Tokens inside(Tokens tokens, std::size_t open);
inline Tokens inside(const Token* open) {
    return open->partner > 0 ? Tokens(open + 1, open + open->partner) : Tokens();
}
/// The index after the template arguments that open at `open`; nothing if that `<` cannot open any.
std::optional<std::size_t> skip_template_arguments(Tokens tokens, std::size_t open);
/// Splits at the commas outside brackets and template arguments. It leaves out the parts after the first `most`.
std::vector<Tokens> split_list(Tokens tokens, std::size_t most = SIZE_MAX);

Tokens without_parentheses(Tokens expression);
/// Drops enclosing parentheses and casts.
Tokens without_casts(Tokens expression);

struct BinaryExpression {
    Tokens left;
    std::string_view operation;
    Tokens right;
};
/// Splits at the operator that binds least. For `?` the right side holds both alternatives.
std::optional<BinaryExpression> as_binary(Tokens expression);

struct CallExpression {
    /// Without its namespace.
    std::string_view name;
    std::vector<Tokens> arguments;
};
/// `f(…)`, `std::f(…)` or `T{…}`.
std::optional<CallExpression> as_call(Tokens expression);

/// Nothing stands for a value that is not known, or does not fit.
using Integer = std::optional<std::int64_t>;

Integer checked_product(Integer a, Integer b);
/// Works out literals and operators, and asks `operand` about everything else.
Integer evaluate(Tokens expression, const std::function<Integer(Tokens)>& operand);

} // namespace cudagen::source
