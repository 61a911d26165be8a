#include "workflows/smoke/smoke.h"
#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "workflows/session/discovery.h"

#include <fmt/core.h>

namespace cudagen::commands::smoke_command {
namespace {

struct Arguments {
    std::string path;
    std::string gpus;
    ProjectChoices project;
    smoke::Options options;
    std::optional<int> timeout;
    std::string format;
};

ExitCode exit_code_of(smoke::Outcome outcome) {
    if (outcome == smoke::Outcome::no_gpu) return ExitCode::no_gpu;
    return outcome == smoke::Outcome::fail ? ExitCode::fault_found : ExitCode::fine;
}

void point_out_project(const std::string& folder) {
    for (const FolderEntry& entry : disk().list(folder))
        if (has_role(paths::resolve(folder, entry.name), FileRole::project))
            return print_trouble(
                fmt::format("this tests the machine alone; 'cudagen smoke .' uses the settings of {}", entry.name));
}

ExitCode run(const Arguments& arguments) {
    smoke::Options options = arguments.options;
    if (options.sanitize && options.build_only) throw Error("--sanitize runs the test, and --build-only does not");
    if (arguments.timeout == 0) throw Error("--timeout must be at least 1");
    options.toolkit = resolve_toolkit(arguments.project.toolkit);
    options.architectures = resolve_gpus(arguments.gpus);
    options.folder = working_folder();
    options.progress = print_progress;
    if (arguments.timeout) options.time_limit = std::chrono::seconds(*arguments.timeout);
    if (arguments.path.empty()) point_out_project(options.folder);

    const smoke::Run done =
        smoke::run_smoke_test(this_host(), options, optional_lint_job(arguments.path, arguments.project));
    print_result(arguments.format == "json" ? smoke::report_json(done, options.folder).dump()
                                            : smoke::report_text(done, this_host(), {options.folder, use_colour()}));
    return exit_code_of(done.verdict.outcome);
}

} // namespace

Command command() {
    Command command{.name = "smoke",
                    .rank = 30,
                    .summary = "Build a test with a project's settings, run it on the GPU and check every value",
                    .examples = {"cudagen smoke", "cudagen smoke MyProject", "cudagen smoke --arch 86 --build-only",
                                 "cudagen smoke MyProject --full"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("PATH", "", arguments.path, "A project, solution or folder (default: test the machine alone)");
    command.add_option("--arch,--gpu", "LIST", arguments.gpus, "Build for these, not for the project's or this GPU's");
    add_project_options(command, arguments.project);
    command.add_option("--device", "N", arguments.options.device, "Test only this GPU (default: all)");
    command.add_flag("--build-only", arguments.options.build_only, "Do not run the test; needs no GPU");
    command.add_flag("--full", arguments.options.full,
                     "Build the project with CMake or MSBuild, which runs its build scripts");
    command.add_flag("--sanitize", arguments.options.sanitize, "Run the test under compute-sanitizer");
    command.add_option("--timeout", "SECONDS", arguments.timeout, "Stop a build or a test that takes longer");
    command.add_option("--format", "", arguments.format, "How to report (default: text)").one_of({"text", "json"});
    return command;
}

} // namespace cudagen::commands::smoke_command
