#include "project/source/tokens/packed_tokens.h"

namespace cudagen::source {

PackedTokens::Stretch PackedTokens::add(Tokens tokens) {
    constexpr std::uint32_t largest_word = (1U << Words::numbered_bits) - 1;
    constexpr std::uint32_t largest_gap = (1U << (29 - Words::numbered_bits)) - 1;
    const Stretch stretch{static_cast<std::uint32_t>(packed_.size()), static_cast<std::uint32_t>(tokens.size()),
                          static_cast<std::uint32_t>(odd_.size()), tokens.empty() ? 0 : tokens.front().begin};
    packed_.resize(packed_.size() + tokens.size());
    Packed* next = packed_.data() + stretch.first;
    std::uint32_t offset = stretch.offset;
    for (const Token& token : tokens) {
        const std::uint32_t gap = token.begin - offset;
        const bool fits =
            token.word->id <= largest_word && gap <= largest_gap && token.end - token.begin == token.text().size();
        const std::uint32_t form = token.symbol != 0 ? symbol_form : static_cast<std::uint32_t>(token.kind);
        *next++ = {token.word->id & largest_word, (fits ? form : odd_form) & odd_form, gap & largest_gap};
        if (!fits) odd_.push_back(token);
        offset = token.end;
    }
    return stretch;
}

std::span<Token> PackedTokens::unpack(const Stretch& stretch, const Words& words, std::vector<Token>& room) const {
    constexpr auto last_kind = static_cast<std::uint32_t>(Token::Kind::punctuation);
    if (room.size() < stretch.count) room.resize(stretch.count);
    const std::span<Token> tokens(room.data(), stretch.count);
    const Packed* next = packed_.data() + stretch.first;
    const Token* odd = odd_.data() + stretch.first_odd;
    std::uint32_t offset = stretch.offset;
    for (Token& token : tokens) {
        if (const Packed packed = *next++; packed.form == odd_form) {
            token = *odd++;
        } else {
            const Word* word = words.numbered(packed.word);
            const std::uint32_t begin = offset + packed.gap;
            // Arithmetic, since the processor cannot predict a branch on the form.
            const int is_symbol = packed.form == symbol_form ? 1 : 0;
            token = {.word = word,
                     .begin = begin,
                     .end = begin + static_cast<std::uint32_t>(word->text.size()),
                     .kind = static_cast<Token::Kind>(std::min<std::uint32_t>(packed.form, last_kind)),
                     .symbol = static_cast<char>(word->text.front() * is_symbol)};
        }
        offset = token.end;
    }
    return tokens;
}

void PackedTokens::shrink_to_fit() {
    packed_.shrink_to_fit();
    odd_.shrink_to_fit();
}

} // namespace cudagen::source
