#include "project/source/outline/written_code.h"

#include "project/source/tokens/lexer.h"

#include <bit>

namespace cudagen::source {
namespace {

/// Enough that few of a file's words share a bit.
std::size_t word_slots_for(const ScannedFile& file) {
    constexpr std::size_t bytes_per_slot = 256;
    constexpr std::size_t most_slots = 1024;
    return std::bit_ceil(std::min(file.file.text().size() / bytes_per_slot, most_slots));
}

} // namespace

WrittenCode::WrittenCode(const ScannedFile& file, Words& words)
    : file_(file), words_(words), stretches_(file.pieces.size()), word_bits_(word_slots_for(file)) {}

std::optional<std::span<Token>> WrittenCode::read(std::uint32_t piece, std::vector<Token>& room) {
    if (const auto& stretch = stretches_[piece]) return packed_.unpack(*stretch, words_, room);
    room.clear();
    if (!lex(file_.file.text().substr(0, file_.pieces[piece].end), file_.pieces[piece].begin, words_, room))
        return std::nullopt;
    for (const Token& token : room) {
        if (!token.word->stands_in_code) token.word->stands_in_code = true;
        word_bits_[slot_of(token.word)] |= bit_of(token.word);
    }
    stretches_[piece] = packed_.add(room);
    return room;
}

} // namespace cudagen::source
