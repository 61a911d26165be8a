#pragma once

#include "model/conventions.h"
#include "model/intent.h"
#include "model/model.h"
#include "model/read_options.h"

#include <span>

namespace cudagen {

class FileCache;
class SourceFile;
namespace edit {
struct Editor;
}

/// What a file is to a build system, going by its name.
enum class FileRole {
    none,
    /// It describes a build, and a folder search picks it up.
    project,
    /// A folder search takes it only where it finds no `project`.
    fallback,
    /// A folder search takes it only where it finds nothing else.
    last_resort,
    /// It is read only if the user names it.
    named_only,
    /// Projects bring it in, such as a property sheet or a .cmake file.
    part,
};

/// The parts of a command that builds a project, quoted for the user's shell.
struct BuildWords {
    std::string folder;
    std::string file;
    /// `Project::build_arguments`, with a space before each.
    std::string arguments;
    bool on_windows = false;
};

/// One kind of build files. Each folder of `formats/` defines one, and `formats/registry.cpp` lists them.
struct BuildSystem {
    /// For messages: "CMake".
    std::string_view name;
    /// For messages: the names or endings of its project files.
    std::string_view file_names;

    FileRole (*role_of)(std::string_view path) = nullptr;
    /// Whether a build wrote this folder, so that a search leaves it out. May be null.
    bool (*is_build_tree)(const std::string& folder, FileCache& files) = nullptr;
    /// Adds the projects that these files describe. One that cannot be read becomes a ReadFailure.
    void (*read)(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                 Workspace& workspace) = nullptr;
    /// The elements or commands of one of its files, which a suppression comment above them covers whole. Throws an
    /// InputError for a broken file. May be null.
    std::vector<Span> (*statements)(const SourceFile& file) = nullptr;

    Conventions (*conventions)(const Configuration& configuration) = [](const Configuration&) { return Conventions(); };
    /// Whether `-D` can set a name with a hyphen in it.
    bool has_hyphens_in_variables = false;
    /// False if the settings are only guessed, since no build file states them.
    bool states_settings = true;

    /// Null for a format that is only read.
    const edit::Editor* editor = nullptr;
    /// What to type or do for a fresh build.
    std::string (*how_to_build)(const BuildWords& words) = [](const BuildWords&) {
        return std::string("compile the sources as you did before");
    };

    /// The cause of an unknown value, for the end of a sentence. If it is a variable, the `-D` that settles it follows.
    [[nodiscard]] std::string cause_with_remedy(std::string_view cause) const;
};

} // namespace cudagen
