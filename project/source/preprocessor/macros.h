#pragma once

#include "project/source/tokens/token.h"

#include <optional>
#include <vector>

namespace cudagen::source {

struct Macro {
    const Word* name = nullptr;
    bool takes_arguments = false;
    /// The last parameter takes all that remain.
    bool variadic = false;
    std::vector<const Word*> parameters;
    std::vector<Token> body;
    /// Where a file defines the name more than once, its text from the first definition to the last.
    std::string_view rivals;

    /// Reads the tokens that follow `#define`.
    static std::optional<Macro> parse(Tokens definition, Words& words);
};

enum class Truth : std::uint8_t { no, yes, unknown };

/// What a name stands for at one point.
struct Binding {
    /// Null if it is not defined, or its body is not known.
    const Macro* macro = nullptr;
    /// Nothing if no directive has spoken of the name.
    std::optional<Truth> defined;
    /// False if `macro` is only one of the definitions that it may have.
    bool exact = true;

    bool operator==(const Binding&) const = default;
};

/// The macros of one translation unit. It keeps their history, so that code can be expanded after the directives
/// have all been run, and only if no earlier expansion fits.
class MacroTable {
public:
    using Time = std::uint32_t;

    [[nodiscard]] Time now() const { return static_cast<Time>(changes_.size()); }
    [[nodiscard]] Binding find(const Word* name, Time time) const {
        if (name->is_predefined.load(std::memory_order_relaxed)) note_consulted(name);
        Time change = name->id < latest_.size() ? latest_[name->id] : 0;
        while (change > time)
            change = changes_[change - 1].previous;
        return change == 0 ? Binding{} : changes_[change - 1].binding;
    }
    [[nodiscard]] Binding find(const Word* name) const { return find(name, now()); }

    void bind(const Word* name, const Binding& binding);
    /// Takes time in proportion to the changes, not to the number of words.
    void clear();
    /// The predefined names that were looked up since clear().
    [[nodiscard]] const std::vector<const Word*>& consulted() const { return consulted_; }

private:
    struct Change {
        const Word* name = nullptr;
        Binding binding;
        Time previous = 0;
    };

    void note_consulted(const Word* name) const;

    std::vector<Change> changes_;
    /// By Word::id, the time of its last change.
    std::vector<Time> latest_;
    mutable std::vector<const Word*> consulted_;
    /// By Word::id.
    mutable std::vector<bool> is_consulted_;
};

} // namespace cudagen::source
