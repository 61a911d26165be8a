#pragma once

#include "source/tokens/token.h"

#include <vector>

namespace cudagen::source {

/// The end of the comment or line continuation that starts at `at`; `at` if none does.
std::size_t skip_comment(std::string_view text, std::size_t at);
/// The end of the literal whose quote is at `at`. One that is never closed ends with its line.
std::size_t skip_literal(std::string_view text, std::size_t at);

/// The start of the first line that holds more than comments.
std::size_t end_of_opening_comments(std::string_view text);

/// The start of the line after that of `token`, past any comment; 0 if `next` comes first.
std::size_t line_between(std::string_view text, const Token& token, const Token& next);

/// Appends the tokens of `text` from `begin` on. It takes any bytes. False if that would pass `most_tokens`.
bool lex(std::string_view text, std::size_t begin, Words& words, std::vector<Token>& tokens);

/// Real sources stay far below this; generated tables that pass it are not read.
inline constexpr std::size_t most_tokens = 2'000'000;

/// Fills in Token::partner. Pairs never cross, and a stray bracket spoils no pair outside its braces.
void pair_brackets(std::span<Token> tokens);

} // namespace cudagen::source
