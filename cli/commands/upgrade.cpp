#include "cli/move_arguments.h"
#include "cli/terminal.h"
#include "support/text/diff.h"
#include "workflows/upgrade/upgrade_report.h"

namespace cudagen::commands::upgrade_command {
namespace {

struct Arguments : MoveArguments {
    bool no_compile = false;
    std::string format = "text";
};

ExitCode run(const Arguments& arguments) {
    const UpgradeRequest request{arguments.request(), !arguments.no_compile};
    Session session(disk(), {repository_around(request.job.inputs.front(), disk())});
    const UpgradeOutcome outcome = upgrade(request, this_host(), session);
    const std::vector<FileChange> changes = session.changes();
    const std::string folder = working_folder();
    if (!arguments.diff) write_files(changes);
    if (arguments.format == "json") {
        Json report = upgrade_json(outcome, changes, request.toolkit, folder);
        if (arguments.diff) report.set("diff", unified_diff(changes, folder));
        print_result(report.dump());
    } else if (arguments.diff) {
        print_result(unified_diff(changes, folder));
        print_aside(upgrade_text(outcome, changes, request.toolkit, false, {folder}));
    } else {
        print_result(upgrade_text(outcome, changes, request.toolkit, true, {folder, use_colour()}));
    }
    return outcome.left.findings.empty() ? ExitCode::fine : ExitCode::fault_found;
}

} // namespace

Command command() {
    Command command{
        .name = "upgrade",
        .rank = 5,
        .summary = "Make an old CUDA project build with a newer toolkit, sources included",
        .examples = {"cudagen upgrade . --toolkit native", "cudagen upgrade App.sln --toolkit 13.0 --arch 86 --diff"}};
    Arguments& arguments = command.run_with(run);
    arguments.declare(command);
    command.add_flag("--no-compile", arguments.no_compile, "Make only the changes that need no compiler");
    command.add_option("--format", "", arguments.format, "The form of the report").one_of({"text", "json"});
    return command;
}

} // namespace cudagen::commands::upgrade_command
