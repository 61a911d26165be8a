#include "project/source/outline/written_code.h"

#include "project/source/tokens/lexer.h"
#include "support/paths.h"
#include "support/strings.h"

#include <bit>

namespace cudagen::source {
namespace {

/// Enough that few of a file's words share a bit.
std::size_t word_slots_for(const ScannedFile& file) {
    constexpr std::size_t bytes_per_slot = 256;
    constexpr std::size_t most_slots = 1024;
    return std::bit_ceil(std::min(file.file.text().size() / bytes_per_slot, most_slots));
}

bool is_named_like_source(const ScannedFile& file) {
    return is_one_of(paths::extension(file.file.path()), {".cu", ".cpp", ".cc", ".c"});
}

} // namespace

WrittenCode::WrittenCode(const ScannedFile& file, Words& words)
    : file_(file), words_(words), keeps_tokens_(!is_named_like_source(file)), stretches_(file.pieces.size()),
      word_bits_(word_slots_for(file)) {}

std::optional<std::span<Token>> WrittenCode::read(std::uint32_t piece, std::vector<Token>& room) {
    if (const auto& stretch = stretches_[piece]) return packed_.unpack(*stretch, words_, room);
    room.clear();
    if (!lex(file_.file.text().substr(0, file_.pieces[piece].end), file_.pieces[piece].begin, words_, room))
        return std::nullopt;
    for (const Token& token : room) {
        if (!token.word->stands_in_code) token.word->stands_in_code = true;
        word_bits_[slot_of(token.word)] |= bit_of(token.word);
    }
    if (keeps_tokens_) stretches_[piece] = packed_.add(room);
    return room;
}

void WrittenCode::end_expansion() {
    packed_.shrink_to_fit();
    keeps_tokens_ = true;
}

} // namespace cudagen::source
