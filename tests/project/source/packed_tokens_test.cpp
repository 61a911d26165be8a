#include "project/source/tokens/lexer.h"
#include "project/source/tokens/packed_tokens.h"

#include <gtest/gtest.h>

#include <random>

namespace cudagen::source {
namespace {

bool is_same_token(const Token& a, const Token& b) {
    const auto fields = [](const Token& token) {
        return std::tie(token.word, token.begin, token.end, token.partner, token.kind, token.symbol, token.from_macro,
                        token.certain);
    };
    return fields(a) == fields(b);
}

TEST(PackedTokens, UnpackAsTheyWereLexed) {
    // The last four make tokens that are far from the one before, or not as long as their words.
    const std::vector<std::string> parts{"a",
                                         "name",
                                         " ",
                                         "\n",
                                         "1.5f",
                                         "'c'",
                                         "L\"text\"",
                                         "\"",
                                         "(",
                                         ">>=",
                                         "::",
                                         ",",
                                         std::string(1, '\0'),
                                         std::string(511, ' '),
                                         "/*" + std::string(600, '*') + "/",
                                         "<< <",
                                         "sp\\\nlit"};
    Words words;
    for (unsigned seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        PackedTokens packed;
        std::string text;
        std::vector<std::pair<PackedTokens::Stretch, std::vector<Token>>> pieces;
        for (int piece = 0; piece < 4; ++piece) {
            const std::size_t begin = text.size();
            for (std::size_t left = random() % 30; left > 0; --left)
                text += parts[random() % parts.size()];
            std::vector<Token> tokens;
            ASSERT_TRUE(lex(text, begin, words, tokens));
            pieces.emplace_back(packed.add(tokens), tokens);
        }
        // What the room held before must not show.
        std::vector<Token> room(8, {.partner = 1, .from_macro = true, .certain = false});
        for (const auto& [stretch, tokens] : pieces)
            ASSERT_TRUE(std::ranges::equal(packed.unpack(stretch, words, room), tokens, is_same_token)) << text;
    }
}

TEST(PackedTokens, KeepAWordWhoseIdDoesNotFit) {
    const Words words;
    const Word late{.id = 1U << Words::numbered_bits, .text = "late"};
    const std::vector<Token> tokens{{.word = &late, .end = 4, .kind = Token::Kind::name}};
    PackedTokens packed;
    const PackedTokens::Stretch stretch = packed.add(tokens);
    std::vector<Token> room;
    EXPECT_TRUE(std::ranges::equal(packed.unpack(stretch, words, room), tokens, is_same_token));
}

} // namespace
} // namespace cudagen::source
