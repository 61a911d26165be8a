#pragma once

#include "formats/visual_studio/msbuild/evaluation/evaluation.h"
#include "model/model.h"

namespace cudagen::msbuild {

struct ProjectReference {
    /// Absolute and normalized, in the letter case that is written.
    std::string path;
    Origin origin;
    bool certain = true;
    /// False if it only orders the build.
    bool links = true;
    /// What the reference itself asks for; empty where it leaves the choice to the solution.
    std::string configuration;
    std::string platform;
};

/// What ties one configuration to other projects, until all of them have been read.
struct Connections {
    std::vector<ProjectReference> references;
    /// The .lib that it writes; empty if there is none or it is not known.
    std::string library;
    /// Whether it links the static libraries that the solution says it depends on, as a .vcproj does.
    bool links_solution_dependencies = false;
};

/// A project, with an element of `connections` for each configuration.
struct ReadProject {
    std::unique_ptr<Project> project;
    std::vector<Connections> connections;

    /// Turns an evaluation into the next configuration. `name` is "Debug|x64".
    void add_configuration(Evaluation& evaluation, std::string name, const Origin& declared_at);
};

/// Which project to read, and how.
struct ProjectRequest {
    std::string path;
    /// The solution that gives it `$(SolutionDir)`; empty for none.
    std::string solution;
    /// If not, it is read for another project's sake, and `--configuration` does not apply to it.
    bool requested = true;
};

/// Throws an InputError past the number of configurations that a project may have.
void limit_configurations(std::size_t count, const Span& where);

/// Evaluates every configuration of a .vcxproj. Throws an InputError for one that cannot be read.
ReadProject read_project(const ProjectRequest& request, Session& session);

} // namespace cudagen::msbuild
