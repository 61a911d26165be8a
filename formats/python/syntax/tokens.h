#pragma once

#include "support/text/source_file.h"

#include <vector>

namespace cudagen::python {

struct Token {
    enum class Kind : std::uint8_t { name, keyword, number, string, symbol, line_end, indent, dedent, end };

    Kind kind = Kind::end;
    Span span;

    [[nodiscard]] std::string_view text() const { return text_of(span); }
};

/// The last token is `end`. Line ends and indentation do not count within brackets, which the field of an f-string
/// stands for. Throws an InputError.
std::vector<Token> tokenize(const Span& range, bool is_within_brackets);

/// One string literal, as it is written.
struct Literal {
    struct Part {
        /// Characters, or the expression of an f-string's field.
        Span span;
        bool is_field = false;
        /// What follows a field's expression.
        std::string_view format;
    };

    std::vector<Part> parts;
    std::size_t end = 0;
    bool is_raw = false;
    bool is_formatted = false;

    /// The characters that a part stands for.
    [[nodiscard]] std::string decoded(const Part& part) const;
};

/// Throws an InputError for one that is never closed.
Literal read_literal(const SourceFile& file, std::size_t at);

} // namespace cudagen::python
