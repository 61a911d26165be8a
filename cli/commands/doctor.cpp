#include "workflows/doctor/doctor.h"
#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "support/system/console.h"

namespace cudagen::commands::doctor_command {
namespace {

struct Arguments {
    std::string path;
    ProjectChoices project;
    std::string format;
};

ExitCode run(const Arguments& arguments) {
    auto job = optional_lint_job(arguments.path, arguments.project);
    if (shows_colour(Stream::error)) print_progress("looking at this machine");
    const doctor::Diagnosis diagnosis = doctor::diagnose(this_host(), std::move(job));
    print_result(arguments.format == "json"
                     ? doctor::report_json(diagnosis, working_folder()).dump()
                     : doctor::report_text(diagnosis, this_host(), {working_folder(), use_colour()}));
    return diagnosis.count(Severity::error) + diagnosis.count(Severity::warning) > 0 ? ExitCode::fault_found
                                                                                     : ExitCode::fine;
}

} // namespace

Command command() {
    Command command{.name = "doctor",
                    .rank = 40,
                    .summary = "Check that toolkit, compiler, driver, GPU and a project fit together",
                    .examples = {"cudagen doctor", "cudagen doctor MyProject", "cudagen doctor --format json"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("PATH", "", arguments.path, "A project, solution or folder to lint against this machine");
    add_project_options_but_toolkit(command, arguments.project);
    command.add_option("--format", "", arguments.format, "How to report (default: text)").one_of({"text", "json"});
    return command;
}

} // namespace cudagen::commands::doctor_command
