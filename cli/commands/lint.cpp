#include "cli/project_request.h"
#include "cli/terminal.h"
#include "linter/reports/json_report.h"
#include "linter/reports/line_reports.h"
#include "linter/reports/text_report.h"
#include "linter/settings/rule_selection.h"
#include "project/workspace_reader.h"
#include "support/strings.h"

#include <algorithm>

namespace cudagen::commands::lint_command {
namespace {

struct Arguments {
    std::vector<std::string> paths;
    std::string gpus;
    ProjectArguments project;
    std::vector<std::string> select;
    std::string format = "text";
    std::optional<int> jobs;
};

void print_report(const LintResult& result, const std::string& format, bool knows_gpus) {
    const std::string folder = working_folder();
    if (format == "json") print_result(json_report(result, folder).dump());
    else if (format == "sarif") print_result(sarif_report(result, folder).dump());
    else if (format == "msbuild") print_result(msbuild_report(result.findings, folder));
    else if (format == "github") print_result(github_report(result.findings, folder));
    else print_result(text_report(result, {folder, use_colour()}));
    if (format == "text" && result.cuda_projects > 0 && !knows_gpus)
        print_result("No GPU was named (--arch); 'cudagen doctor' checks a project against this machine's.\n");
}

ExitCode run(const Arguments& arguments) {
    std::vector<std::string> inputs;
    for (const std::string& path : arguments.paths.empty() ? std::vector<std::string>{"."} : arguments.paths)
        inputs.push_back(absolute_path(path));
    ProjectRequest request = resolve_request(inputs.front(), arguments.project, arguments.gpus);
    request.read_options.jobs = arguments.jobs.value_or(0);
    FileCache files(disk());
    const Workspace workspace = read_workspace(inputs, request.read_options, files);
    const auto rules = arguments.select.empty() ? default_rules() : parse_rule_list(join(arguments.select, ","));
    const LintResult result = lint(workspace, {request.gpus, rules, request.read_options.jobs});
    print_report(result, arguments.format, !request.gpus.empty());
    const auto fails = [](const Finding& finding) { return finding.severity != Severity::note; };
    return std::ranges::any_of(result.findings, fails) ? ExitCode::fault_found : ExitCode::fine;
}

} // namespace

Command command() {
    const auto arguments = std::make_shared<Arguments>();
    Command command{.name = "lint",
                    .rank = 20,
                    .summary = "Find what would break a CUDA build or its results",
                    .examples = {"cudagen lint ."}};
    command.add_option("PATH", "", arguments->paths, "Projects, solutions, sources or folders (default: this folder)");
    command.add_option("--arch,--gpu", "LIST", arguments->gpus, "The GPUs that the program has to run on");
    arguments->project.declare(command);
    command.add_option("--select", "RULES", arguments->select, "Run only these rules: names, codes or families");
    command.add_option("--format", "", arguments->format, "The form of the report")
        .one_of({"text", "json", "sarif", "msbuild", "github"});
    command.add_option("--jobs", "N", arguments->jobs, "How many threads to use (default: one for each core)");
    command.run = [arguments] { return run(*arguments); };
    return command;
}

} // namespace cudagen::commands::lint_command
