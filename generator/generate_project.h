#pragma once

#include "generator/templates/project_template.h"

namespace cudagen::generator {

struct NewProject {
    Description description;
    Explanation explanation;
    /// Sorted by path.
    std::vector<GeneratedFile> files;
};

/// Makes a project in memory; the same arguments give the same bytes. `own_solution` is false for a project that
/// joins an existing solution. Throws an Error with the reason if the name, the request or the template is unusable.
NewProject generate_project(const std::string& name, const ProjectTemplate& source, Request request,
                            const Surroundings& surroundings, bool own_solution = true);

} // namespace cudagen::generator
