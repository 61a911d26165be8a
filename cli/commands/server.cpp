#include "server/server.h"
#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "support/system/console.h"

namespace cudagen::commands::server_command {
namespace {

struct Arguments {
    ProjectChoices project;
    std::string gpus;
    bool uses_standard_streams = true;
};

ExitCode run(const Arguments& arguments) {
    if (input_is_terminal())
        print_aside("This command is for an editor to start, and now waits for its messages; Ctrl-C ends it.\n"
                    "To check files yourself, run 'cudagen lint'.\n");
    const server::Connection connection{[] { return read_input(std::size_t{1} << 16); }, print_result};
    const bool ended_in_order =
        server::serve(connection, disk(), {.project = arguments.project, .gpus = arguments.gpus});
    // The protocol asks for 1.
    return ended_in_order ? ExitCode::fine : ExitCode::fault_found;
}

} // namespace

Command command() {
    Command command{.name = "server",
                    .rank = 90,
                    .summary = "Show faults and their fixes in an editor as you type (a language server)",
                    .examples = {"cudagen server", "cudagen server --toolkit native --arch native"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("--arch,--gpu", "LIST", arguments.gpus, "The GPUs that the program has to run on");
    add_project_options(command, arguments.project);
    command.add_flag("--stdio", arguments.uses_standard_streams,
                     "Talk over standard input and output, which it always does; some editors pass this");
    return command;
}

} // namespace cudagen::commands::server_command
