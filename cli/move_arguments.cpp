#include "cli/move_arguments.h"

#include "cli/terminal.h"
#include "support/collections.h"

namespace cudagen {

void MoveArguments::declare(Command& command) {
    command.add_option("PATH", "", path, "A project, a solution or a folder").required = true;
    command.add_option("--toolkit", "X.Y", project.toolkit,
                       "Required: the CUDA version to move to, or 'native' for the installed one");
    command.add_option("--arch,--gpu", "LIST", gpus, "Build for these GPUs, in place of the present ones");
    command.add_option("--toolset", "vNNN", toolset, "The Visual C++ toolset (default: changed only if it has to be)");
    command.add_option("--torch", "X.Y", project.torch, "The PyTorch that an extension is built for, or 'native'");
    add_variable_options(command, project);
    command.add_flag("--diff", diff, "Print the changes as a diff, and write nothing");
}

RetargetRequest MoveArguments::request() const {
    if (project.toolkit.empty())
        throw Error("--toolkit is required: add --toolkit native for the installed toolkit, or a version such as 13.0");
    const std::string absolute = absolute_path(path);
    ProjectRequest asked = resolve_request(absolute, project, gpus);
    // A move has to reach every configuration, and every fault that it depends on.
    asked.read_options.configuration.clear();
    asked.settings.baseline.clear();
    RetargetRequest made{.job = make_lint_job({absolute}, asked.settings, asked.read_options, asked.gpus),
                         .toolkit = asked.read_options.toolkit.value_or(Version{}),
                         .from = resolve_toolkit(from),
                         .toolset = toolset,
                         .settings_toolkit = asked.settings.toolkit_span,
                         .settings_file = asked.settings.file,
                         .report_progress = print_progress};
    for (const WantedGpu& gpu : asked.gpus)
        if (!gpus.empty() && !has_item(made.architectures, gpu.architecture))
            made.architectures.push_back(gpu.architecture);
    return made;
}

} // namespace cudagen
