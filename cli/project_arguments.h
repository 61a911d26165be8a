#pragma once

#include "cli/command.h"
#include "project/read_options.h"
#include "toolkit/gpus.h"

#include <string>
#include <vector>

/// The arguments that several commands share.
namespace cudagen {

/// `--toolkit`, `--configuration`, `--preset` and `-D`.
struct ProjectArguments {
    std::string toolkit;
    std::string configuration;
    std::string preset;
    std::vector<std::string> definitions;

    void declare(Command& command);
    void declare_without_toolkit(Command& command);
    [[nodiscard]] ReadOptions read_options() const;
};

/// Reads a version or `native`; nothing for an empty text.
std::optional<Version> resolve_toolkit(const std::string& text);
/// Reads a comma-separated list of architectures, cards and `native`.
std::vector<WantedGpu> resolve_gpus(const std::string& text);
/// A path from the command line, made absolute and normalized.
std::string absolute_path(const std::string& path);

} // namespace cudagen
