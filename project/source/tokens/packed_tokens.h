#pragma once

#include "project/source/tokens/token.h"

#include <vector>

namespace cudagen::source {

/// Tokens as the lexer makes them, in four bytes each. Unpacking is many times quicker than lexing again.
class PackedTokens {
public:
    /// Where one call of add() put its tokens.
    struct Stretch {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t first_odd = 0;
        /// Of the first token, in its file.
        std::uint32_t offset = 0;
    };

    Stretch add(Tokens tokens);
    /// The result lies in `room`, which only grows.
    std::span<Token> unpack(const Stretch& stretch, const Words& words, std::vector<Token>& room) const;
    void shrink_to_fit();

private:
    struct Packed {
        std::uint32_t word : Words::numbered_bits;
        /// A Token::Kind, or one of the two forms below.
        std::uint32_t form : 3;
        /// From the end of the token before.
        std::uint32_t gap : 29 - Words::numbered_bits;
    };
    static constexpr std::uint32_t symbol_form = 6;
    /// It does not fit, and is the next of `odd_`.
    static constexpr std::uint32_t odd_form = 7;

    std::vector<Packed> packed_;
    std::vector<Token> odd_;
};

} // namespace cudagen::source
