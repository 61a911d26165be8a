#include "workflows/show/show.h"
#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "machine/installed_toolkits.h"
#include "workflows/session/workspace_reader.h"

#include <fmt/core.h>

namespace cudagen::commands::show_command {
namespace {

struct Arguments {
    std::string path = ".";
    std::string format = "text";
    std::string gpus;
    ProjectChoices project;
};

Json compile_commands(const Workspace& workspace) {
    const auto installed = find_installed_toolkits(this_host());
    return show::as_compile_commands(workspace, [&](Version version) {
        const InstalledToolkit* toolkit = installed_toolkit(installed, version);
        // Another version's headers serve an editor better than none.
        if (toolkit == nullptr) toolkit = default_toolkit(installed);
        return toolkit != nullptr ? toolkit->folder : std::string();
    });
}

ExitCode run(const Arguments& arguments) {
    const std::string path = absolute_path(arguments.path);
    const std::string folder = working_folder();
    FileCache files(disk());
    const Workspace workspace =
        read_workspace({path}, resolve_request(path, arguments.project, arguments.gpus).read_options, files);
    if (arguments.format == "text") print_result(show::as_text(workspace, folder));
    else
        print_result(
            (arguments.format == "json" ? show::as_json(workspace, folder) : compile_commands(workspace)).dump());

    for (const std::string& notice : workspace.notices)
        print_trouble(notice);
    ExitCode code = ExitCode::fine;
    for (const ReadFailure& failure : workspace.failures) {
        print_trouble(fmt::format("{}: {}", describe_place(failure.where, folder), failure.message));
        if (failure.kind == ReadFailure::Kind::unreadable)
            code = workspace.projects.empty() ? ExitCode::trouble : ExitCode::fault_found;
    }
    return code;
}

} // namespace

Command command() {
    Command command{.name = "show",
                    .rank = 45,
                    .summary = "Show what the build will really do, and who set that",
                    .examples = {"cudagen show App.vcxproj --configuration \"Release|x64\"",
                                 "cudagen show . --toolkit 13.0 --format json",
                                 "cudagen show App.sln --format compile-commands > compile_commands.json"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("PATH", "", arguments.path, "A project, a solution or a folder (default: this folder)");
    add_project_options(command, arguments.project);
    command.add_option("--arch,--gpu", "LIST", arguments.gpus, "The GPUs that a setup.py would see");
    command
        .add_option("--format", "FORMAT", arguments.format, "compile-commands is a database for clangd (default: text)")
        .one_of({"text", "json", "compile-commands"});
    return command;
}

} // namespace cudagen::commands::show_command
