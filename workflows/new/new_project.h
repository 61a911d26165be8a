#pragma once

#include "generator/generate_project.h"
#include "generator/request.h"
#include "machine/host.h"
#include "support/files/atomic_write.h"

namespace cudagen {

/// Paths are absolute and normalized.
struct NewJob {
    std::string name;
    /// Where the command was given; relative template folders and the paths in the summary start here.
    std::string working_folder;
    /// The folder that gets the project's folder.
    std::string output_folder;
    /// A built-in template's name, or a folder.
    std::string template_name;
    /// An existing solution that the project joins; may be empty.
    std::string solution;
    generator::Request request;
};

struct NewPlan {
    std::string folder;
    generator::NewProject project;
    /// The new files, and the solution if there is one to change.
    std::vector<FileChange> changes;
};

/// Writes nothing. Throws an Error with the reason if the project cannot be made, or its folder is not empty.
NewPlan plan_new_project(const NewJob& job, const Host& host);

/// Looks only for what the request leaves open, since asking nvcc and the driver takes time.
generator::Surroundings survey_surroundings(const Host& host, const generator::Request& request);

// The texts are safe to print.

/// What was chosen and why as a table, then the notes.
std::string explanation_text(const generator::Explanation& explanation);

/// The choices, and then the next commands; for a dry run, the files instead.
std::string new_project_summary(const NewJob& job, const NewPlan& plan, bool dry_run, bool windows);

std::string template_list();

} // namespace cudagen
