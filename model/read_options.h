#pragma once

#include "toolkit/architecture.h"
#include "toolkit/torch_releases.h"

#include <optional>
#include <string>
#include <vector>

namespace cudagen {

/// From `-D`: an MSBuild property, or a variable of CMake, make or the environment of setup.py.
struct Definition {
    std::string name;
    std::string value;

    [[nodiscard]] std::string str() const { return name + '=' + value; }
    bool operator==(const Definition&) const = default;
};

struct ReadOptions {
    /// The toolkit that will do the build.
    std::optional<Version> toolkit;
    /// The PyTorch that extensions will be built for.
    std::optional<WantedTorch> torch;
    /// The GPUs that a build script sees when it asks; empty if they are not known.
    std::vector<Architecture> visible_gpus;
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
    bool operator==(const ReadOptions&) const = default;
};

} // namespace cudagen
