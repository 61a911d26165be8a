#pragma once

#include "project/edit/edit_context.h"

#include <optional>

/// Changes values where they are written. Lists and compiler flags look much the same in every format.
namespace cudagen::edit {

struct Rewrite {
    Origin at;
    /// Nothing takes the entry out of its list.
    std::optional<std::string> text;

    bool operator==(const Rewrite&) const = default;
    void add_to(Draft& draft) const;
};

/// The intent's value as the format writes it, escapes included.
using Spelling = std::string (*)(const Intent& intent);

/// For `set`, `replace` and `remove`. Nothing if the value is not written out at `intent.at` in a form known here.
std::optional<Rewrite> rewrite_for(const Intent& intent, Spelling spelling);

/// Makes the rewrites, and the additions to lists of architectures, that all users of a value ask for.
/// Returns the other intents.
Intents rewrite_unshared(const Intents& intents, Spelling spelling, EditContext& context);

inline bool is_flag(std::string_view text) { return text.starts_with('-') || text.starts_with('/'); }
/// The list entry or compiler flag around `at.span`: up to a semicolon, or white space if that separates too.
Span whole_entry(const Origin& at, bool ends_at_space);
/// Whether the place is inside a quoted argument of a CMake command.
bool is_inside_quotes(const Origin& at);
/// Whether the place is in a CMake command of one of these names, which are in lower case.
bool is_in_command(const Origin& at, std::initializer_list<std::string_view> names);

} // namespace cudagen::edit
