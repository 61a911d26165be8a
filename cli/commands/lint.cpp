#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "linter/reports/json_report.h"
#include "linter/reports/line_reports.h"
#include "linter/reports/summary.h"
#include "linter/reports/text_report.h"
#include "support/error.h"
#include "support/text/diff.h"
#include "support/text/strings.h"
#include "workflows/lint/lint_request.h"

#include <fmt/core.h>

namespace cudagen::commands::lint_command {
namespace {

struct Arguments : LintRequest {
    std::string format = "text";
    ReportChoices report;
};

void print_report(const LintResult& result, const std::string& format, const ReportChoices& choices) {
    const std::string folder = working_folder();
    if (format == "json" || format == "sarif") {
        print_result((format == "json" ? json_report(result, folder) : sarif_report(result, folder)).dump());
    } else if (format != "text") {
        print_result(format == "msbuild" ? msbuild_report(result.findings, folder)
                                         : github_report(result.findings, folder));
        if (!choices.quiet) print_aside(remarks_text(result, {folder}) + left_out_text(result));
    } else if (result.cuda_projects == 0 && result.findings.empty() && result.sources.found == 0 &&
               result.is_complete()) {
        if (choices.quiet) return;
        print_aside(remarks_text(result, {folder}));
        print_trouble(
            fmt::format("nothing to check: no use of CUDA was found in {}", count_of(result.projects, "project")));
    } else {
        print_result(text_report(result, {folder, use_colour()}, choices));
    }
}

void refuse_contradictions(const Arguments& arguments) {
    if (arguments.diff && arguments.format != "text") throw Error("--diff prints a diff, so it cannot take --format");
    if (arguments.diff && !arguments.write_baseline.empty())
        throw Error("--diff writes nothing, so it cannot take --write-baseline");
    if (arguments.report.statistics && (arguments.diff || arguments.format != "text"))
        throw Error("--statistics is a form of the text report, so it cannot take --format or --diff");
    if (arguments.unsafe_fixes && !arguments.fix && !arguments.diff)
        throw Error("--unsafe-fixes needs --fix or --diff");
}

ExitCode run(Arguments& arguments) {
    refuse_contradictions(arguments);
    if (!arguments.report.quiet) arguments.report_progress = print_progress;
    arguments.offers_fixes = is_one_of(arguments.format, {"text", "json"}) && arguments.write_baseline.empty();
    // Never destroyed: freeing the model of a large tree piece by piece takes a sixth of the run.
    static const LintOutcome& outcome = *new LintOutcome(lint_paths(arguments));
    if (arguments.diff) print_result(unified_diff(outcome.changes, working_folder()));
    else write_files(outcome.changes);
    if (arguments.fix || arguments.diff)
        print_trouble(fmt::format("{} {} in {}", arguments.diff ? "would repair" : "repaired",
                                  count_of(outcome.repaired, "finding"), count_of(outcome.changes.size(), "file")));
    if (!arguments.write_baseline.empty()) {
        const std::string path = absolute_path(arguments.write_baseline);
        write_files({Baseline::file_for(outcome.result.findings, path, disk(), working_folder())});
        print_trouble(fmt::format("wrote {} to {}", count_of(outcome.result.findings.size(), "finding"), path));
        return ExitCode::fine;
    }
    arguments.report.knows_gpus = outcome.knows_gpus;
    if (!arguments.diff) print_report(outcome.result, arguments.format, arguments.report);
    return outcome.failed ? ExitCode::fault_found : ExitCode::fine;
}

} // namespace

Command command() {
    Command command{.name = "lint",
                    .rank = 20,
                    .summary = "Find and repair what would break a CUDA build or its results",
                    .examples = {"cudagen lint .", "cudagen lint App.sln --toolkit 13.0 --arch \"RTX 4090\"",
                                 "cudagen lint . --diff", "cudagen lint . --fix"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("PATH", "", arguments.paths, "Projects, solutions, sources or folders (default: this folder)");
    command.add_option("--arch,--gpu", "LIST", arguments.gpus, "The GPUs that the program has to run on");
    command.add_option("--toolkit", "X.Y", arguments.project.toolkit,
                       "The CUDA version that will do the build, 'native', or several: 11.8,12.4 or 11.8..13.0");
    add_project_options_but_toolkit(command, arguments.project);
    command.add_option("--select", "RULES", arguments.select, "Run only these rules: names, codes or families");
    command.add_option("--ignore", "RULES", arguments.ignore, "Do not run these rules");
    command.add_option("--exclude", "GLOB", arguments.excludes, "Leave out these files or folders");
    command.add_option("--format", "", arguments.format, "The form of the report")
        .one_of({"text", "json", "sarif", "msbuild", "github"});
    command.add_flag("--statistics", arguments.report.statistics, "Print a count for each rule, not the findings");
    command.add_flag("--quiet", arguments.report.quiet, "Print the findings and nothing else");
    command.add_flag("--compile", arguments.compile, "Also give each source to the installed nvcc or C++ compiler");
    command.add_flag("--fix", arguments.fix, "Make the safe repairs, and report what is left");
    command.add_flag("--unsafe-fixes", arguments.unsafe_fixes,
                     "Also make repairs that may change what the build means");
    command.add_flag("--diff", arguments.diff, "Print the repairs as a diff, and write nothing");
    command.add_option("--baseline", "FILE", arguments.baseline, "Leave out the findings that this file accepts");
    command.add_option("--write-baseline", "FILE", arguments.write_baseline,
                       "Accept the present findings, in this file");
    command
        .add_option("--fail-on", "", arguments.fail_on, "The least severity that gives exit code 1 (default: warning)")
        .one_of({"warning", "error", "never"});
    command.add_flag("--fail-on-unchecked", arguments.fail_on_unchecked,
                     "Give exit code 1 if something could not be checked");
    command.add_option("--jobs", "N", arguments.jobs, "How many threads to use (default: one for each core)");
    return command;
}

} // namespace cudagen::commands::lint_command
