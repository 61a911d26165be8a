#pragma once

#include "model/origin.h"
#include "support/text/source_file.h"

#include <string>
#include <vector>

/// A .sln or .slnx as it is written, before any project is read.
namespace cudagen::solution {

struct WrittenMapping {
    /// "Debug|Win32"; empty if the solution maps nothing here.
    std::string configuration;
    bool builds = false;
    Origin origin;
};

struct WrittenDependency {
    /// An index into the solution's projects.
    std::size_t project = 0;
    Origin origin;
};

struct ListedProject {
    /// Absolute and normalized.
    std::string path;
    std::string name;
    Origin origin;
    /// One for each of the solution's configurations.
    std::vector<WrittenMapping> mappings;
    std::vector<WrittenDependency> dependencies;
};

struct SolutionFile {
    std::string path;
    /// "Debug|x64".
    std::vector<std::string> configurations;
    /// The C++ projects only.
    std::vector<ListedProject> projects;
    /// False if it was found around a project.
    bool requested = false;
};

/// Reads either format. Throws an InputError for a file that Visual Studio would refuse.
SolutionFile parse_solution(const SourceFile& file);

} // namespace cudagen::solution
