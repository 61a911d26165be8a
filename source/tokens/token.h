#pragma once

#include "source/tokens/words.h"

#include <algorithm>
#include <functional>
#include <span>

namespace cudagen::source {

struct Token {
    /// `typographic` is a space, quote or dash of the kind that web pages and word processors use.
    enum class Kind : std::uint8_t { name, number, string, character, punctuation, typographic };

    const Word* word = nullptr;
    /// Offsets in the file. What comes from a macro's body has those of the macro's use.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// For a bracket, the distance to its partner; 0 if it has none. `<<<` is paired with its last `>`.
    std::int32_t partner = 0;
    Kind kind = Kind::punctuation;
    /// The character, for punctuation that has only one.
    char symbol = 0;
    bool from_macro = false;
    /// False under an `#if`, or from a macro, that is not known.
    bool certain = true;

    [[nodiscard]] std::string_view text() const { return word->text; }
    [[nodiscard]] bool is(char wanted) const { return symbol == wanted; }
    [[nodiscard]] bool is(std::string_view wanted) const { return text() == wanted; }
    [[nodiscard]] bool is(Role wanted) const { return word->role == wanted; }
    [[nodiscard]] bool is_any(std::string_view symbols) const {
        // Too short for memchr to pay.
        return std::ranges::find(symbols, symbol) != symbols.end();
    }
    /// That opening bracket, with a partner.
    [[nodiscard]] bool opens(char bracket) const { return is(bracket) && partner > 0; }
    [[nodiscard]] bool is_name() const { return kind == Kind::name; }
    /// A name that the language does not reserve.
    [[nodiscard]] bool is_identifier() const {
        return is_name() && (word->role == Role::none || word->role >= Role::index_variable);
    }
    [[nodiscard]] bool selects_member() const { return is('.') || is("->"); }
};

using Tokens = std::span<const Token>;

inline bool is_within(const Token* token, Tokens tokens) {
    return std::less_equal<>()(tokens.data(), token) && std::less<>()(token, tokens.data() + tokens.size());
}

/// The index that follows the token, or the whole bracket that it opens.
inline std::size_t index_after(Tokens tokens, std::size_t at) {
    return at + 1 + static_cast<std::size_t>(tokens[at].partner > 0 ? tokens[at].partner : 0);
}

/// The index of a bracket's partner; its own if it has none.
inline std::size_t partner_of(Tokens tokens, std::size_t at) {
    return static_cast<std::size_t>(static_cast<std::ptrdiff_t>(at) + tokens[at].partner);
}

} // namespace cudagen::source
