#pragma once

#include "support/version.h"

#include <optional>
#include <string>
#include <vector>

namespace cudagen {

/// An MSBuild property or a CMake cache variable from `-D`.
struct Definition {
    std::string name;
    std::string value;
};

struct ReadOptions {
    /// The toolkit that will do the build.
    std::optional<Version> toolkit;
    std::vector<Definition> definitions;
    /// "Debug", or "Debug|x64"; empty for all.
    std::string configuration;
    /// A CMake configure preset; empty for none.
    std::string preset;
    /// Absolute glob patterns of files and folders to leave out of a folder search.
    std::vector<std::string> excludes;
    /// Whether to read the C++ and CUDA sources too.
    bool read_sources = true;
    /// 0 is one for each core.
    int jobs = 0;

    /// Whether `configuration` selects the one of this name.
    [[nodiscard]] bool selects(std::string_view name) const;
};

} // namespace cudagen
