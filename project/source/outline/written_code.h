#pragma once

#include "project/source/preprocessor/directives.h"
#include "project/source/tokens/packed_tokens.h"

#include <optional>

namespace cudagen::source {

/// The code of one file before its macros are expanded. A piece is lexed when it is asked for, and then kept.
class WrittenCode {
public:
    WrittenCode(const ScannedFile& file, Words& words);

    /// The tokens lie in `room`, and have Word::stands_in_code set. Nothing if there are too many.
    std::optional<std::span<Token>> read(std::uint32_t piece, std::vector<Token>& room);
    /// False only if no piece that was read has the word.
    [[nodiscard]] bool may_have(const Word* word) const { return (word_bits_[slot_of(word)] & bit_of(word)) != 0; }
    /// Call it once the pieces of one expansion are read.
    void end_expansion();

private:
    [[nodiscard]] std::size_t slot_of(const Word* word) const { return (word->id / 64) & (word_bits_.size() - 1); }
    static std::uint64_t bit_of(const Word* word) { return std::uint64_t{1} << (word->id % 64); }

    const ScannedFile& file_;
    Words& words_;
    /// Few sources are expanded in a second way, so only a header's tokens are kept from the first.
    bool keeps_tokens_;
    PackedTokens packed_;
    /// By the index of the piece.
    std::vector<std::optional<PackedTokens::Stretch>> stretches_;
    /// Its size is a power of two.
    std::vector<std::uint64_t> word_bits_;
};

} // namespace cudagen::source
