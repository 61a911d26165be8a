#pragma once

#include "formats/make/language/words.h"
#include "formats/make/syntax/lines.h"

namespace cudagen::make {

/// One side of a condition that is not known.
struct Branch {
    const Branch* outer = nullptr;
    std::string cause;
    /// Settled after all where one of the sides ends in an error.
    Truth taken = Truth::unknown;
};

/// Whether what was read in this branch is in force. Null stands for no branch at all.
inline Truth is_taken(const Branch* branch) {
    Truth taken = Truth::yes;
    for (; branch != nullptr; branch = branch->outer)
        taken = both(taken, branch->taken);
    return taken;
}

/// What keeps a branch from being certain; empty if nothing does.
inline std::string doubt_about(const Branch* branch) {
    for (; branch != nullptr; branch = branch->outer)
        if (branch->taken != Truth::yes) return branch->cause;
    return {};
}

struct RecipeLine {
    /// Not expanded yet.
    Text text;
    const Branch* branch = nullptr;
};

struct Rule {
    Words targets;
    /// The middle part of a static pattern rule.
    Text target_pattern;
    /// Expanded, with the order-only ones after a `|`.
    Text prerequisites;
    /// Empty if it has none; `target: ;` has one empty line.
    std::vector<RecipeLine> recipe;
    bool has_double_colon = false;
    /// `&:`, whose recipe makes all of the targets at once.
    bool is_grouped = false;
    /// It follows `.SECONDEXPANSION`.
    bool expands_twice = false;
    const Branch* branch = nullptr;
    /// The line with the targets.
    Origin origin;

    [[nodiscard]] bool is_built_in() const { return !origin.span; }
};

/// `target: NAME = VALUE`, with the name expanded, and the value too after `:=`.
struct TargetVariable {
    Text target;
    Assignment assignment;
    const Branch* branch = nullptr;
};

/// A `vpath` directive.
struct SearchPath {
    Text pattern;
    Text folders;
};

} // namespace cudagen::make
