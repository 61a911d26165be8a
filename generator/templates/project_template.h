#pragma once

#include "generator/description.h"
#include "generator/request.h"
#include "support/files/file_system.h"

#include <string>
#include <vector>

namespace cudagen::generator {

/// The sources and targets of a new project. Its paths, texts and names are not rendered yet.
struct ProjectTemplate {
    /// A built-in template's name, or a team template's folder.
    std::string name;
    std::string summary;
    Needs needs;
    /// Toolkit libraries that its code calls, as `--libs` takes them.
    std::vector<std::string> libraries;
    /// If there are none, all sources make one program.
    std::vector<TargetDescription> targets;
    std::vector<GeneratedFile> files;
};

/// In the order in which a newcomer would try them, the default first.
std::vector<ProjectTemplate> built_in_templates();

/// Reads a team's template. Throws an Error that names the file if it is not valid.
ProjectTemplate read_template(const std::string& folder, const FileSystem& files);

/// The files that are built into the program under a folder such as "templates/common", with paths from there.
std::vector<GeneratedFile> embedded_folder(std::string_view folder);

} // namespace cudagen::generator
