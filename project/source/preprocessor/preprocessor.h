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
    /// Its stretch of Preprocessed::code.
    std::size_t first_code = 0;
    std::size_t code_count = 0;
};

/// What an inclusion compiles of its file.
struct ActiveParts {
    const ScannedFile* file = nullptr;
    std::span<const ActiveCode> code;
    /// For each of `code`, when it was met.
    std::span<const MacroTable::Time> times;
};

struct Preprocessed {
    /// The source itself is the first.
    std::vector<Inclusion> inclusions;
    std::vector<ActiveCode> code;
    std::vector<MacroTable::Time> times;
    /// The headers that are not among the project's files.
    std::vector<Mention> external_headers;
    std::vector<Mention> libraries;
    std::vector<std::string_view> waivers;
    /// Only headers of the system and the toolkit are out of view.
    bool complete = true;

    [[nodiscard]] ActiveParts parts_of(const Inclusion& inclusion) const {
        return {inclusion.file, std::span(code).subspan(inclusion.first_code, inclusion.code_count),
                std::span(times).subspan(inclusion.first_code, inclusion.code_count)};
    }
};

/// Runs the directives of a source and of all that it includes. It leaves their history in `macros`.
Preprocessed preprocess(const ScannedFile& source, const Environment& environment, HeaderFinder& headers, Words& words,
                        MacroTable& macros);

} // namespace cudagen::source
