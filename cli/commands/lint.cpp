#include "cli/project_request.h"
#include "cli/terminal.h"
#include "linter/reports/json_report.h"
#include "linter/reports/line_reports.h"
#include "linter/reports/text_report.h"
#include "linter/settings/rule_selection.h"
#include "support/diff.h"
#include "support/error.h"
#include "support/strings.h"
#include "workflows/fix/fixer.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::commands::lint_command {
namespace {

struct Arguments {
    std::vector<std::string> paths;
    std::string gpus;
    ProjectArguments project;
    std::vector<std::string> select;
    std::vector<std::string> ignore;
    std::string format = "text";
    bool fix = false;
    bool unsafe_fixes = false;
    bool diff = false;
    std::string baseline;
    std::string write_baseline;
    std::string fail_on;
    bool fail_on_unchecked = false;
    std::optional<int> jobs;
};

/// The inputs that one cudagen.toml governs.
struct Part {
    Settings settings;
    LintJob job;
};

void lay_over(Settings& settings, const Arguments& arguments) {
    if (!arguments.select.empty()) {
        settings.select = parse_rule_list(join(arguments.select, ","));
        if (settings.select.empty()) throw Error("--select names no rule");
        settings.extend_select.clear();
        settings.ignore.clear();
    }
    std::ranges::copy(parse_rule_list(join(arguments.ignore, ",")), std::back_inserter(settings.ignore));
    if (!arguments.baseline.empty()) settings.baseline = absolute_path(arguments.baseline);
    if (!arguments.write_baseline.empty()) settings.baseline.clear();
    if (!arguments.fail_on.empty()) settings.fail_on = arguments.fail_on;
    settings.fail_on_unchecked = settings.fail_on_unchecked || arguments.fail_on_unchecked;
}

std::vector<Part> parts_of(const std::vector<std::string>& inputs, const Arguments& arguments) {
    std::map<std::string, std::vector<std::string>> by_settings_file;
    for (const std::string& input : inputs)
        by_settings_file[find_settings_file(input, disk())].push_back(input);
    std::vector<Part> parts;
    for (const auto& [file, governed] : by_settings_file) {
        ProjectRequest request = resolve_request(governed.front(), arguments.project, arguments.gpus);
        request.read_options.jobs = arguments.jobs.value_or(0);
        lay_over(request.settings, arguments);
        parts.push_back(
            {request.settings, make_lint_job(governed, request.settings, request.read_options, request.gpus)});
    }
    return parts;
}

bool fails(const LintResult& result, const Settings& settings) {
    const Severity least = settings.fail_on == "error" ? Severity::error : Severity::warning;
    const auto counts = [&](const Finding& finding) { return finding.severity >= least; };
    return (settings.fail_on != "never" && std::ranges::any_of(result.findings, counts)) ||
           (settings.fail_on_unchecked && !result.unchecked.empty());
}

void absorb(LintResult& whole, LintResult part) {
    std::ranges::move(part.findings, std::back_inserter(whole.findings));
    std::ranges::move(part.unchecked, std::back_inserter(whole.unchecked));
    std::ranges::move(part.notices, std::back_inserter(whole.notices));
    whole.projects += part.projects;
    whole.cuda_projects += part.cuda_projects;
}

void print_report(const LintResult& result, const std::string& format, bool knows_gpus) {
    const std::string folder = working_folder();
    if (format == "json" || format == "sarif") {
        print_result((format == "json" ? json_report(result, folder) : sarif_report(result, folder)).dump());
    } else if (format != "text") {
        print_result(format == "msbuild" ? msbuild_report(result.findings, folder)
                                         : github_report(result.findings, folder));
        print_aside(remarks_text(result, {folder}));
    } else if (result.cuda_projects == 0 && result.findings.empty()) {
        print_aside(remarks_text(result, {folder}));
        print_trouble(
            fmt::format("nothing to check: no use of CUDA was found in {}", count_of(result.projects, "project")));
    } else {
        print_result(text_report(result, {folder, use_colour()}));
        if (!knows_gpus && result.cuda_projects > 0)
            print_result("No GPU was named (--arch); 'cudagen doctor' checks a project against this machine's.\n");
    }
}

void write_baseline(const std::vector<Finding>& findings, const std::string& path) {
    FileChange change{path, std::nullopt, Baseline::text_for(findings, path, working_folder())};
    if (disk().kind(path) != FileKind::missing) {
        if (disk().kind(path) != FileKind::file) throw Error(fmt::format("{} is not a plain file", path));
        change.before = disk().read(path);
        // A slip such as `--write-baseline App.vcxproj` must not cost a file.
        const std::string old_text(SourceFile(path, *change.before).text());
        if (!trim(old_text).empty() && !contains(old_text, "\"baseline\""))
            throw Error(fmt::format("{} is not a baseline, so it was not overwritten", path));
    }
    write_files({change});
    print_trouble(fmt::format("wrote {} to {}", count_of(findings.size(), "finding"), path));
}

/// Prints the changes under `--diff`, and otherwise writes them.
void deliver(const std::vector<FileChange>& changes, std::size_t repaired, const Arguments& arguments) {
    if (arguments.diff) print_result(unified_diff(changes, working_folder()));
    else write_files(changes);
    print_trouble(fmt::format("{} {} in {}", arguments.diff ? "would repair" : "repaired",
                              count_of(repaired, "finding"), count_of(changes.size(), "file")));
}

void refuse_contradictions(const Arguments& arguments) {
    if (arguments.diff && arguments.format != "text") throw Error("--diff prints a diff, so it cannot take --format");
    if (arguments.diff && !arguments.write_baseline.empty())
        throw Error("--diff writes nothing, so it cannot take --write-baseline");
    if (arguments.unsafe_fixes && !arguments.fix && !arguments.diff)
        throw Error("--unsafe-fixes needs --fix or --diff");
}

ExitCode run(const Arguments& arguments) {
    refuse_contradictions(arguments);
    std::vector<std::string> inputs;
    for (const std::string& path : arguments.paths.empty() ? std::vector<std::string>{"."} : arguments.paths)
        inputs.push_back(absolute_path(path));
    const bool repairs = arguments.fix || arguments.diff;
    WorkingCopy copy(disk(), inputs);
    // Never freed: the program ends next, and taking a large model apart takes a twentieth of the run.
    static auto& runs = *new std::vector<LintRun>;
    LintResult whole;
    std::size_t repaired = 0;
    bool failed = false;
    bool knows_gpus = false;
    for (const auto& [settings, job] : parts_of(inputs, arguments)) {
        const FixOutcome outcome =
            repairs ? fix_findings(job, {.unsafe = arguments.unsafe_fixes, .report_progress = print_progress}, copy)
                    : FixOutcome{};
        LintRun& lint_run = runs.emplace_back(run_lint(job, arguments.fix && !arguments.diff ? copy.files() : disk()));
        outcome.explain(lint_run.result.findings);
        repaired += outcome.repaired_count();
        failed = failed || fails(lint_run.result, settings);
        knows_gpus = knows_gpus || !job.lint_options.gpus.empty();
        absorb(whole, std::move(lint_run.result));
    }
    if (repairs) deliver(copy.changes(), repaired, arguments);
    if (!arguments.write_baseline.empty()) {
        write_baseline(whole.findings, absolute_path(arguments.write_baseline));
        return ExitCode::fine;
    }
    if (!arguments.diff) print_report(whole, arguments.format, knows_gpus);
    return failed ? ExitCode::fault_found : ExitCode::fine;
}

} // namespace

Command command() {
    const auto arguments = std::make_shared<Arguments>();
    Command command{.name = "lint",
                    .rank = 20,
                    .summary = "Find and repair what would break a CUDA build or its results",
                    .examples = {"cudagen lint .", "cudagen lint App.sln --toolkit 13.0 --arch \"RTX 4090\"",
                                 "cudagen lint . --diff", "cudagen lint . --fix"}};
    command.add_option("PATH", "", arguments->paths, "Projects, solutions, sources or folders (default: this folder)");
    command.add_option("--arch,--gpu", "LIST", arguments->gpus, "The GPUs that the program has to run on");
    arguments->project.declare(command);
    command.add_option("--select", "RULES", arguments->select, "Run only these rules: names, codes or families");
    command.add_option("--ignore", "RULES", arguments->ignore, "Do not run these rules");
    command.add_option("--format", "", arguments->format, "The form of the report")
        .one_of({"text", "json", "sarif", "msbuild", "github"});
    command.add_flag("--fix", arguments->fix, "Make the safe repairs, and report what is left");
    command.add_flag("--unsafe-fixes", arguments->unsafe_fixes,
                     "Also make repairs that may change what the build means");
    command.add_flag("--diff", arguments->diff, "Print the repairs as a diff, and write nothing");
    command.add_option("--baseline", "FILE", arguments->baseline, "Leave out the findings that this file accepts");
    command.add_option("--write-baseline", "FILE", arguments->write_baseline,
                       "Accept the present findings, in this file");
    command
        .add_option("--fail-on", "", arguments->fail_on, "The least severity that gives exit code 1 (default: warning)")
        .one_of({"warning", "error", "never"});
    command.add_flag("--fail-on-unchecked", arguments->fail_on_unchecked,
                     "Give exit code 1 if something could not be checked");
    command.add_option("--jobs", "N", arguments->jobs, "How many threads to use (default: one for each core)");
    command.run = [arguments] { return run(*arguments); };
    return command;
}

} // namespace cudagen::commands::lint_command
