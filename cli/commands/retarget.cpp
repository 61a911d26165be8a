#include "workflows/retarget/retarget.h"

#include "cli/project_request.h"
#include "cli/terminal.h"
#include "linter/reports/text_report.h"
#include "support/diff.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::commands::retarget_command {
namespace {

struct Arguments {
    std::string path;
    ProjectArguments project;
    std::string from;
    std::string gpus;
    std::string toolset;
    bool diff = false;
};

/// A line for each generation, such as "Pascal: 6.0, 6.1 (GTX 1080)".
std::string lost_gpus_text(const std::vector<Architecture>& lost) {
    std::string text;
    for (auto first = lost.begin(); first != lost.end();) {
        const auto last = std::find_if(
            first, lost.end(), [&](Architecture gpu) { return generation_name(gpu) != generation_name(*first); });
        std::vector<std::string> gpus;
        std::transform(first, last, std::back_inserter(gpus), [](Architecture gpu) {
            const std::string cards = example_cards(gpu);
            return fmt::format("{} (sm_{}{})", gpu.capability(), gpu.str(), cards.empty() ? "" : ": " + cards);
        });
        text += fmt::format("  {} {}\n", generation_name(*first), join(gpus, ", "));
        first = last;
    }
    return text;
}

std::string outcome_text(const RetargetOutcome& outcome, Version toolkit, std::size_t files, bool diff) {
    const TextStyle style{working_folder(), !diff && use_colour()};
    std::string text = files == 0
                           ? fmt::format("Nothing to change for CUDA {} in {}.\n", toolkit.str(),
                                         count_of(outcome.projects, "project"))
                           : fmt::format("{} {} to CUDA {}, changing {}:\n", diff ? "Would move" : "Moved",
                                         count_of(outcome.projects, "project"), toolkit.str(), count_of(files, "file"));
    for (const std::string& phrase : outcome.done)
        text += "  " + printable(phrase) + '\n';
    if (!outcome.lost_gpus.empty()) text += "\nGPUs that are lost:\n" + lost_gpus_text(outcome.lost_gpus);
    const LintResult& left = outcome.left.result;
    if (!outcome.by_hand.empty() || !left.findings.empty()) text += "\nLeft to do by hand:\n\n";
    text += findings_text(left.findings, style);
    for (const std::string& task : outcome.by_hand)
        text += printable(task) + '\n';
    return text + remarks_text(left, style);
}

ExitCode run(const Arguments& arguments) {
    const std::string path = absolute_path(arguments.path);
    ProjectRequest asked = resolve_request(path, arguments.project, arguments.gpus);
    // A move has to reach every configuration, and every fault that it depends on.
    asked.read_options.configuration.clear();
    asked.settings.baseline.clear();
    RetargetRequest request{.job = make_lint_job({path}, asked.settings, asked.read_options, asked.gpus),
                            .toolkit = *asked.read_options.toolkit,
                            .from = resolve_toolkit(arguments.from),
                            .toolset = arguments.toolset,
                            .settings_toolkit = asked.settings.toolkit_span,
                            .report_progress = print_progress};
    for (const WantedGpu& gpu : asked.gpus)
        if (!arguments.gpus.empty() && std::ranges::count(request.architectures, gpu.architecture) == 0)
            request.architectures.push_back(gpu.architecture);

    WorkingCopy copy(disk(), {path});
    const RetargetOutcome outcome = retarget(request, copy);
    const std::vector<FileChange> changes = copy.changes();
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
    const auto arguments = std::make_shared<Arguments>();
    Command command{.name = "retarget",
                    .rank = 70,
                    .summary = "Move a project, solution or CMake tree to another CUDA toolkit",
                    .examples = {"cudagen retarget App.sln --toolkit native",
                                 "cudagen retarget . --toolkit 13.0 --arch 86,89 --diff"}};
    command.add_option("PATH", "", arguments->path, "A project, a solution or a folder").required = true;
    command
        .add_option("--toolkit", "X.Y", arguments->project.toolkit,
                    "The CUDA version to move to, or 'native' for the installed one")
        .required = true;
    command.add_option("--from", "X.Y", arguments->from, "Move only the projects that use this version");
    command.add_option("--arch,--gpu", "LIST", arguments->gpus, "Build for these GPUs, in place of the present ones");
    command.add_option("--toolset", "vNNN", arguments->toolset,
                       "The Visual C++ toolset (default: changed only if it has to be)");
    command.add_option("--preset", "NAME", arguments->project.preset, "A configure preset from CMakePresets.json");
    command.add_option("-D", "NAME=VALUE", arguments->project.definitions,
                       "Set an MSBuild property or a CMake cache variable");
    command.add_flag("--diff", arguments->diff, "Print the changes as a diff, and write nothing");
    command.run = [arguments] {
        if (arguments->project.toolkit.empty()) throw Error("--toolkit needs a version, or 'native'");
        return run(*arguments);
    };
    return command;
}

} // namespace cudagen::commands::retarget_command
