#pragma once

#include "support/text/span.h"

#include <string_view>
#include <vector>

namespace cudagen::source {

struct Outline;

/// A name in a directive: a header, or the library of a `#pragma comment`.
struct Mention {
    std::string_view name;
    Span where;
    bool certain = true;

    bool operator==(const Mention&) const = default;
};

/// Text that another configuration may compile at this place: a branch that is not taken, or the other
/// definitions of a macro.
struct Gap {
    std::uint32_t offset = 0;
    std::string_view text;
};

struct IncludedFile {
    const Outline* outline = nullptr;
    bool certain = true;

    bool operator==(const IncludedFile&) const = default;
};

/// What a file brings to a unit, with all that it includes.
struct Preprocessed {
    /// In a whole unit, the source itself is the first.
    std::vector<IncludedFile> files;
    /// The headers that are not among the project's files.
    std::vector<Mention> external_headers;
    /// From `#pragma comment(lib)`. A name that is not known is empty.
    std::vector<Mention> libraries;
    /// The macros that it may define to switch off the checks of Thrust, CUB and libcu++.
    std::vector<std::string_view> waivers;
    /// Only headers of the system and the toolkit are out of view.
    bool complete = true;

    bool operator==(const Preprocessed&) const = default;
};

} // namespace cudagen::source
