#pragma once

#include "source/outline/outline.h"

namespace cudagen::source {

/// A function or a macro, as it is written.
struct Routine {
    const Token* name = nullptr;
    /// What stands before the name, back to the end of the last declaration.
    Tokens head;
    /// From the parenthesis that opens the parameters to the closing brace. A macro is given the parentheses, the
    /// braces and a last semicolon that it lacks, as tokens without width.
    Tokens definition;
    bool is_macro = false;

    [[nodiscard]] std::vector<Tokens> parameters() const;
    /// Nothing if no parameter has that name.
    [[nodiscard]] std::optional<std::size_t> parameter_named(std::string_view wanted) const;
    /// Without its braces.
    [[nodiscard]] Tokens body() const;
    [[nodiscard]] bool has_specifier(std::string_view specifier) const;
    [[nodiscard]] bool runs_on_device() const { return has_specifier("__device__") || has_specifier("__global__"); }
};

/// A file's tokens before the preprocessor: macros are not expanded, and every branch of an `#if` is there. This is
/// the view that an edit needs, since it has to hold in all configurations. Its words compare by text only.
class WrittenCode {
public:
    explicit WrittenCode(const SourceFile& source);

    const SourceFile& file;

    /// The code, then each `#define`. Four tokens before and after these may be looked at too.
    [[nodiscard]] Tokens tokens() const { return Tokens(tokens_).subspan(margin, tokens_.size() - 2 * margin); }
    [[nodiscard]] const std::vector<Routine>& routines() const { return routines_; }
    /// Null outside any function or macro.
    [[nodiscard]] const Routine* routine_around(const Token* token) const;
    /// The `#include` lines, without their line ends.
    [[nodiscard]] const std::vector<Span>& includes() const { return includes_; }

    /// From the token to the end of tokens().
    [[nodiscard]] Tokens from(const Token* first) const { return {first, tokens_.data() + tokens_.size() - margin}; }
    [[nodiscard]] Span span_of(Tokens part) const { return file.span(part.front().begin, part.back().end); }
    [[nodiscard]] Span span_of(const Token* token) const { return file.span(token->begin, token->end); }

private:
    static constexpr std::size_t margin = 4;

    void append(std::vector<Token> part);
    [[nodiscard]] std::vector<Token> shaped_as_function(Tokens macro);
    void find_functions(Tokens code);

    Words words_;
    std::vector<Token> tokens_;
    std::vector<Routine> routines_;
    std::vector<Span> includes_;
};

/// It is read once for each outline.
const WrittenCode& code_of(const Outline& outline);

/// The arguments that follow a name and its template arguments; nothing if it is not called.
std::optional<std::vector<Tokens>> arguments_after(const WrittenCode& code, const Token* name);
/// One of those; empty if there is none.
Tokens argument_after(const WrittenCode& code, const Token* name, std::size_t index);
/// The name that a parameter declares; empty if it has none.
std::string_view name_of_parameter(Tokens parameter);

} // namespace cudagen::source
