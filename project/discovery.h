#pragma once

#include "project/read_options.h"
#include "support/file_cache.h"

#include <string>
#include <vector>

namespace cudagen {

inline constexpr std::string_view settings_file_name = "cudagen.toml";

/// The files to read, each list sorted.
struct DiscoveredFiles {
    /// Projects and solutions.
    std::vector<std::string> visual_studio;
    /// Every CMakeLists.txt, those of subfolders too.
    std::vector<std::string> cmake;
    /// Sources that were named, or the .cu files of a folder that has no project.
    std::vector<std::string> lone_sources;
    std::vector<std::string> skipped_build_trees;
    /// Subfolders with a cudagen.toml, which counts only for a path at or below it.
    std::vector<std::string> folders_with_settings;
};

/// Searches folders recursively, leaving out version-control folders, CMake's build trees and links to folders.
DiscoveredFiles discover(const std::vector<std::string>& inputs, const ReadOptions& options, FileCache& files);

} // namespace cudagen
