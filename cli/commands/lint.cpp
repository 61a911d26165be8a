#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "linter/engine.h"
#include "project/workspace_reader.h"

#include <fmt/core.h>

namespace cudagen::commands::lint_command {
namespace {

struct Arguments {
    std::vector<std::string> paths;
    std::string gpus;
    ProjectArguments project;
};

ExitCode run(const Arguments& arguments) {
    std::vector<std::string> inputs;
    for (const std::string& path : arguments.paths.empty() ? std::vector<std::string>{"."} : arguments.paths)
        inputs.push_back(absolute_path(path));
    FileCache files(disk());
    const Workspace workspace = read_workspace(inputs, arguments.project.read_options(), files);
    const LintResult result = lint(workspace, {resolve_gpus(arguments.gpus), default_rules()});
    ExitCode code = ExitCode::fine;
    for (const Finding& finding : result.findings) {
        print_result(printable(fmt::format("{}: {}[{}]: {}", describe_place(finding.where, working_folder()),
                                           name_of(finding.severity), finding.rule->name, finding.message)) +
                     '\n');
        if (finding.severity != Severity::note) code = ExitCode::fault_found;
    }
    return code;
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
    command.run = [arguments] { return run(*arguments); };
    return command;
}

} // namespace cudagen::commands::lint_command
