#pragma once

#include "project/source/preprocessor/macros.h"
#include "support/source_file.h"

#include <deque>

namespace cudagen::source {

/// A directive, or the code between two directives.
struct Piece {
    enum class Kind : std::uint8_t { code, if_, elif, else_, endif, define, undef, include, pragma, error };

    Kind kind = Kind::code;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// For a branch, the index of the piece that ends it.
    std::uint32_t branch_end = 0;
    /// For `#define`.
    const Macro* macro = nullptr;
    /// What follows the directive's name, with `#ifdef X` written as `defined X`. A header's name is one string.
    std::vector<Token> operands;
};

/// A file cut at its directives, which is all that stays the same in every configuration. Code is not yet lexed.
struct ScannedFile {
    ScannedFile(const SourceFile& source, Words& words, std::uint32_t number);

    const SourceFile& file;
    /// Dense, for tables. It depends on the order of reading, so it must never decide an order.
    std::uint32_t id;
    /// The folder that holds it.
    const Word* folder;
    /// It belongs to an installed toolkit, on which no result may depend.
    bool in_toolkit;
    std::vector<Piece> pieces;
    std::deque<Macro> macros;
    bool pragma_once = false;
    /// The macro of an include guard, and the piece that tests it.
    const Word* guard = nullptr;
    std::size_t guard_piece = 0;
    /// False if it has too many directives to read.
    bool complete = true;
};

} // namespace cudagen::source
