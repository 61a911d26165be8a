#include "cli/project_arguments.h"

#include "support/error.h"

namespace cudagen {

void add_project_options(Command& command, ProjectChoices& project) {
    command.add_option("--toolkit", "X.Y", project.toolkit,
                       "The CUDA version that will do the build, or 'native' for the installed one");
    add_project_options_but_toolkit(command, project);
}

void add_project_options_but_toolkit(Command& command, ProjectChoices& project) {
    command.add_option("--torch", "X.Y", project.torch,
                       "The PyTorch that an extension is built for, such as 2.8 or 2.8+cu128, or 'native'");
    command.add_option("--configuration", "NAME", project.configuration,
                       "Only this configuration, such as Debug or \"Debug|x64\"");
    add_variable_options(command, project);
}

void add_variable_options(Command& command, ProjectChoices& project) {
    command.add_option("--preset", "NAME", project.preset, "A configure preset from CMakePresets.json");
    command.add_option("-D", "NAME=VALUE", project.definitions,
                       "Set an MSBuild property, or a variable for CMake, make or setup.py");
}

std::optional<LintJob> optional_lint_job(const std::string& path, const ProjectChoices& arguments) {
    if (path.empty()) {
        if (arguments.configuration.empty() && arguments.preset.empty() && arguments.definitions.empty())
            return std::nullopt;
        throw Error("--configuration, --preset and -D need a project; name one, such as '.'");
    }
    const ProjectRequest request = resolve_request(absolute_path(path), arguments, "");
    return make_lint_job({absolute_path(path)}, request.settings, request.read_options, request.gpus);
}

} // namespace cudagen
