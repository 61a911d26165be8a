#pragma once

#include "formats/visual_studio/msbuild/reader.h"
#include "formats/visual_studio/solution/solution_file.h"

#include <deque>
#include <map>
#include <span>

namespace cudagen::solution {

/// One project's entry in one solution.
struct Membership {
    const SolutionFile* solution = nullptr;
    const ListedProject* listed = nullptr;
};

/// The solutions and projects of a run, by their true paths, while they are being tied together.
struct Catalog {
    /// Those that were asked for come first.
    std::deque<SolutionFile> solutions;
    /// For each project, the solutions that list it; the first is the one that it is evaluated in.
    std::unordered_map<std::string, std::vector<Membership>> memberships;
    /// The project is null where it could not be read.
    std::map<std::string, msbuild::ReadProject> projects;

    /// Null unless it has been read.
    [[nodiscard]] const msbuild::ReadProject* find(const std::string& path) const {
        const auto found = projects.find(path);
        return found != projects.end() && found->second.project ? &found->second : nullptr;
    }
    /// Empty for a project in no solution.
    [[nodiscard]] std::span<const Membership> solutions_of(const std::string& path) const {
        const auto found = memberships.find(path);
        return found == memberships.end() ? std::span<const Membership>() : found->second;
    }
};

/// Adds Visual Studio projects and solutions to the workspace, with the projects that they refer to.
void read_projects(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                   Workspace& workspace);

/// Gives every target its dependencies: references, the solution's build order, and libraries that another
/// project writes.
void connect_projects(Catalog& catalog);

/// Null if the project has none of that name. Visual Studio takes `x86` for `Win32`.
const Configuration* find_configuration(const Project& project, std::string_view name);

} // namespace cudagen::solution
