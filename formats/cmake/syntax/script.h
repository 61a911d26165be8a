#pragma once

#include "support/text/source_file.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen::cmake {

struct Argument {
    /// A nested parenthesis, as in `if(NOT (A OR B))`, is an unquoted argument of its own.
    enum class Kind : std::uint8_t { unquoted, quoted, bracket };

    Kind kind = Kind::unquoted;
    /// Its value is `text` itself: it holds no reference and no escape.
    bool literal = true;
    /// With its quotes or brackets.
    Span span;
    /// Without them, and not yet evaluated; a view into the file's text.
    std::string_view text;
};

struct Command {
    /// In lower case.
    std::string name;
    /// From the name to the closing parenthesis.
    Span span;
    std::vector<Argument> arguments;
    /// For a command that opens a block or a branch (`if`, `elseif`, `else`, `foreach`, `while`, `function`, `macro`,
    /// `block`), the index of the command that ends it; otherwise 0.
    std::uint32_t partner = 0;
    /// How many blocks surround it. `if`, `else` and `endif` stand outside their own block.
    int depth = 0;

    /// The text of an argument; empty past the last.
    [[nodiscard]] std::string_view word(std::size_t at) const {
        return at < arguments.size() ? arguments[at].text : "";
    }
};

/// The commands of a CMake file, in a flat list. It points into the file.
struct Script {
    std::vector<Command> commands;
};

/// Throws an InputError wherever CMake would refuse the file's syntax or its nesting of blocks.
Script parse_script(const SourceFile& file);

/// An argument that evaluates to exactly `value`, in quotes only if it needs them.
std::string quote_argument(std::string_view value);

} // namespace cudagen::cmake
