#pragma once

#include "source/outline/declaration.h"

#include <memory>

namespace cudagen::source {

/// Statements that run together, with or without braces.
struct Block {
    enum class Kind : std::uint8_t { plain, branch, loop, lambda };

    Kind kind = Kind::plain;
    /// A loop's tokens include its head.
    Tokens tokens;
    /// What stands in the parentheses of its `if`, `switch`, `for` or `while`. An `else` has that of its `if`.
    Tokens condition;
    bool is_else = false;
    /// An index into Body::blocks. The function's own block is the first, and its own parent.
    std::uint32_t parent = 0;

    [[nodiscard]] bool contains(const Token* token) const { return is_within(token, tokens); }
};

/// A function in full. It is kept only for the few that a rule may look into.
struct Body {
    /// From the parenthesis that opens the parameters to the closing brace.
    std::vector<Token> tokens;
    /// In the order of their beginnings.
    std::vector<Block> blocks;
    /// The parameters come first.
    std::vector<Variable> variables;
    std::size_t parameter_count = 0;
    /// For each token, 1 + the index of the variable that it names; otherwise 0.
    std::vector<std::uint16_t> named;

    /// `definition` runs from the parameters to the closing brace.
    static std::unique_ptr<Body> read(Tokens definition);

    [[nodiscard]] std::size_t index_of(const Token* token) const {
        return static_cast<std::size_t>(token - tokens.data());
    }
    /// Null unless the token names a parameter or a local variable.
    [[nodiscard]] const Variable* variable_at(const Token* token) const {
        const std::size_t number = named[index_of(token)];
        return number == 0 ? nullptr : &variables[number - 1];
    }
    /// The innermost block around the token, then each that encloses it.
    [[nodiscard]] std::vector<const Block*> blocks_around(const Token* token) const;
    /// Whether each branch, loop and lambda around the token holds `other` too.
    [[nodiscard]] bool always_runs_with(const Token* token, const Token* other) const;
};

/// Longer functions are generated code, and get no Body.
inline constexpr std::size_t longest_body = 30'000;

} // namespace cudagen::source
