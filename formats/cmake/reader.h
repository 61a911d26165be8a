#pragma once

#include "formats/cmake/syntax/script_cache.h"
#include "model/model.h"
#include "model/read_options.h"
#include "support/files/file_cache.h"

namespace cudagen::cmake {

/// Adds a project for each CMakeLists.txt that no other one brings in with add_subdirectory.
void read_projects(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                   Workspace& workspace);

struct ReadProject {
    /// Null if it could not be read.
    std::unique_ptr<Project> project;
    std::optional<ReadFailure> failure;
    std::vector<std::string> notices;
    /// As in Evaluation, for all configurations.
    std::vector<std::string> entered_folders;
    std::vector<std::string> named_folders;
};

/// Evaluates one top CMakeLists.txt in each configuration that it supports.
ReadProject read_project(const std::string& path, bool may_have_parent, const ReadOptions& options, FileCache& files,
                         ScriptCache& scripts);

} // namespace cudagen::cmake
