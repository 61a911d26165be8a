#pragma once

#include "source/preprocessor/macros.h"
#include "source/preprocessor/preprocessed.h"

#include <memory>

namespace cudagen::source {

/// Expands macros, within a budget that all its calls share.
class Expander {
public:
    Expander(MacroTable& macros, Words& words) : macros_(macros), words_(words) {}

    /// Appends to `output`. A use whose arguments do not end within `input` stays as it is.
    void expand(Tokens input, MacroTable::Time time, std::vector<Token>& output);

    /// Whether a limit stopped an expansion, so that the output cannot be trusted.
    [[nodiscard]] bool gave_up() const { return gave_up_; }

    /// How many tokens it has handled.
    [[nodiscard]] std::size_t spent() const { return spent_; }
    /// False once it has given up.
    bool spend(std::size_t tokens);

    /// The names that were met since the last call, each once. Only those of macros were looked up in the table.
    const std::vector<const Word*>& take_names();
    std::vector<Gap> take_gaps() { return std::move(gaps_); }

private:
    class Input;
    /// Room for one use of a macro, which the next one takes over.
    struct Call {
        /// From the opening parenthesis to the closing one.
        std::vector<Token> taken;
        /// The indices in `taken` of the parentheses and of the commas between the arguments.
        std::vector<std::size_t> separators;
        std::vector<Token> replacement;
        /// What is still to be read of the replacements so far, in reverse order.
        std::vector<Token> unread;

        /// Empty if too few were given.
        [[nodiscard]] Tokens argument(std::size_t index) const;
    };

    void expand_all(Tokens tokens, std::vector<Token>& output, int depth);
    void note_name(const Word& name);
    [[nodiscard]] Binding binding_to_expand(const Token& token);
    void substitute(const Macro& macro, Call& call, const Token& use, int depth);
    void paste(std::vector<Token>& tokens, std::size_t right, const Token& use);

    MacroTable& macros_;
    Words& words_;
    MacroTable::Time time_ = 0;
    /// The macros whose replacements are being read; they are not expanded again.
    std::vector<const Macro*> active_;
    /// One for each depth of arguments.
    std::vector<std::unique_ptr<Call>> calls_;
    std::vector<Token> pasted_;
    std::vector<const Word*> names_;
    std::vector<const Word*> taken_names_;
    /// By Word::id, whether it is in `names_`.
    std::vector<bool> noted_;
    std::vector<Gap> gaps_;
    std::size_t spent_ = 0;
    bool gave_up_ = false;
};

} // namespace cudagen::source
