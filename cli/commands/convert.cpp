#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "workflows/convert/convert_job.h"

namespace cudagen::commands::convert_command {
namespace {

struct Arguments {
    std::string path;
    std::string to;
    std::string output;
    ProjectChoices project;
};

ExitCode run(const Arguments& arguments) {
    const ConvertJob job{.input = absolute_path(arguments.path),
                         .output_folder = arguments.output.empty() ? "" : absolute_path(arguments.output),
                         .read_options = arguments.project.read_options()};
    const ConvertPlan plan = plan_conversion(job, disk());
    write_files(plan.changes);
    print_result(conversion_summary(plan, working_folder()));
    return ExitCode::fine;
}

} // namespace

Command command() {
    Command command{.name = "convert",
                    .rank = 80,
                    .summary = "Turn a Visual Studio project or a Makefile into CMake",
                    .examples = {"cudagen convert App.sln --to cmake",
                                 "cudagen convert Old.vcproj --to cmake --output cmake --configuration Release"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("PATH", "", arguments.path, "A .vcxproj, .vcproj, .sln, .slnx, Makefile or folder").required =
        true;
    command.add_option("--to", "KIND", arguments.to, "The build system to write").one_of({"cmake"}).required = true;
    command.add_option("--output", "DIR", arguments.output, "Where CMakeLists.txt goes (default: beside PATH)");
    add_project_options(command, arguments.project);
    return command;
}

} // namespace cudagen::commands::convert_command
