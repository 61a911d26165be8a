#include "cli/move_arguments.h"
#include "cli/terminal.h"
#include "linter/reports/text_report.h"
#include "support/files/paths.h"
#include "support/text/diff.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::commands::retarget_command {
namespace {

std::string outcome_text(const RetargetOutcome& outcome, Version toolkit, std::size_t files, bool diff) {
    const TextStyle style{working_folder(), !diff && use_colour()};
    std::string text = files == 0
                           ? fmt::format("Nothing to change for CUDA {} in {}.\n", toolkit.str(),
                                         count_of(outcome.projects, "project"))
                           : fmt::format("{} {} to CUDA {}, changing {}:\n", diff ? "Would move" : "Moved",
                                         count_of(outcome.projects, "project"), toolkit.str(), count_of(files, "file"));
    for (const std::string& phrase : outcome.done)
        text += "  " + printable(phrase) + '\n';
    for (const auto& [rule, count] : outcome.repaired)
        text += fmt::format("  repaired {} of {}\n", count_of(count, "finding"), rule);
    if (!outcome.lost_gpus.empty()) text += "\nGPUs that are lost:\n" + lost_gpus_text(outcome.lost_gpus);
    const LintResult& left = outcome.left.result;
    if (!outcome.by_hand.empty() || !left.findings.empty()) text += "\nLeft to do by hand:\n\n";
    text += findings_text(left.findings, style);
    for (const TaskByHand& task : outcome.by_hand)
        text += printable(fmt::format("{}: {}", paths::relative(task.file, style.folder), task.task)) + '\n';
    return text + remarks_text(left, style);
}

ExitCode run(const MoveArguments& arguments) {
    const RetargetRequest request = arguments.request();
    const std::string& path = request.job.inputs.front();
    Session session(disk(), {path});
    const RetargetOutcome outcome = retarget(request, session);
    const std::vector<FileChange> changes = session.changes();
    const std::string text = outcome_text(outcome, request.toolkit, changes.size(), arguments.diff);
    if (arguments.diff) {
        print_result(unified_diff(changes, working_folder()));
        print_aside(text);
    } else {
        write_files(changes);
        print_result(text);
    }
    return outcome.left.result.findings.empty() ? ExitCode::fine : ExitCode::fault_found;
}

} // namespace

Command command() {
    Command command{.name = "retarget",
                    .rank = 70,
                    .summary = "Move a project, solution or CMake tree to another CUDA toolkit",
                    .examples = {"cudagen retarget App.sln --toolkit native",
                                 "cudagen retarget . --toolkit 13.0 --arch 86,89 --diff"}};
    MoveArguments& arguments = command.run_with(run);
    arguments.declare(command);
    command.add_option("--from", "X.Y", arguments.from, "Move only the projects that use this version");
    return command;
}

} // namespace cudagen::commands::retarget_command
