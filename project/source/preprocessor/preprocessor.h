#pragma once

#include "project/source/preprocessor/environment.h"
#include "project/source/preprocessor/mention.h"

namespace cudagen::source {

/// Code that is compiled, or may be.
struct ActiveCode {
    /// An index into ScannedFile::pieces.
    std::uint32_t piece = 0;
    /// Not 0 in a later branch of a conditional whose earlier branch may be taken too; each such branch has its own.
    std::uint32_t alternative = 0;
    /// Given that the file is included.
    bool certain = true;

    bool operator==(const ActiveCode&) const = default;
};

/// One inclusion of a file.
struct Inclusion {
    const ScannedFile* file = nullptr;
    bool certain = true;
    std::vector<ActiveCode> code;
    /// For each of `code`, when it was met.
    std::vector<MacroTable::Time> times;
};

struct Preprocessed {
    /// The source itself is the first.
    std::vector<Inclusion> inclusions;
    /// The headers that are not among the project's files.
    std::vector<Mention> external_headers;
    std::vector<Mention> libraries;
    std::vector<std::string_view> waivers;
    /// Only headers of the system and the toolkit are out of view.
    bool complete = true;
};

/// Runs the directives of a source and of all that it includes. It leaves their history in `macros`.
Preprocessed preprocess(const ScannedFile& source, const Environment& environment, HeaderFinder& headers, Words& words,
                        MacroTable& macros);

} // namespace cudagen::source
