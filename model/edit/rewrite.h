#pragma once

#include "model/edit/edit_context.h"

#include <optional>

/// Changes values where they are written. Lists and compiler flags look much the same in every format.
namespace cudagen::edit {

struct Rewrite {
    Origin at;
    /// Nothing takes the entry out of its list.
    std::optional<std::string> text;

    bool operator==(const Rewrite&) const = default;
    void add_to(Draft& draft, const Intent& intent, ParsedFiles& files) const;
};

/// For `set`, `replace` and `remove`. Nothing if the value is not written out at `intent.at` in a form known here.
std::optional<Rewrite> rewrite_for(const Intent& intent, ParsedFiles& files);
/// For the refusal of an entry that could not be rewritten. `other_users` is a word such as "targets".
std::string why_entry_stays(const Intent& intent, std::string_view other_users);
/// Whether the value has to stay in its variable, for the sake of that variable's other uses.
bool needs_override(const Intent& intent, EditContext& context);
/// Makes the rewrites that all users of a value ask for. Returns the other intents.
Intents rewrite_unshared(const Intents& intents, EditContext& context);

inline bool is_flag(std::string_view text) { return text.starts_with('-') || text.starts_with('/'); }
/// The list entry or compiler flag around `at.span`: up to a semicolon or white space.
Span whole_entry(const Span& part, const Statement& statement);

} // namespace cudagen::edit
