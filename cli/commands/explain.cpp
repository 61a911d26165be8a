#include "cli/optional_project.h"
#include "cli/terminal.h"
#include "linter/rule_pages.h"
#include "support/console.h"
#include "support/encoding.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/strings.h"
#include "workflows/logs/log_lint.h"
#include "workflows/logs/log_report.h"
#include "workflows/report_rows.h"

#include <fmt/core.h>

namespace cudagen::commands::explain_command {
namespace {

struct Arguments {
    /// A rule; or with a log, the project.
    std::string subject;
    std::string log;
    std::string gpus;
    ProjectArguments project;
    std::string format;
};

ExitCode explain_rules(const Arguments& arguments) {
    if (arguments.format == "markdown") print_result(rule_reference());
    else if (arguments.format != "json") print_result(rule_list());
    else
        print_result(Json::object()
                         .set("version", 1)
                         .set("rules", json_array(all_rules(), [](const Rule* rule) { return rule_json(*rule); }))
                         .dump());
    return ExitCode::fine;
}

ExitCode explain_rule(const Arguments& arguments) {
    const Rule* rule = find_rule(arguments.subject);
    if (rule == nullptr) {
        std::vector<std::string> names;
        for (const Rule* known : all_rules())
            names.emplace_back(known->name);
        const auto meant = closest_word(arguments.subject, names);
        const bool is_file = disk().kind(absolute_path(arguments.subject)) == FileKind::file;
        throw Error(
            fmt::format("'{}' is not a rule{}\n{}", arguments.subject, meant ? "; did you mean '" + *meant + "'?" : "",
                        is_file ? "For a log, write 'cudagen explain --log FILE'." : "'cudagen explain' lists them."));
    }
    print_result(arguments.format == "json" ? rule_json(*rule).dump() : rule_page(*rule));
    return ExitCode::fine;
}

std::string read_standard_input() {
    if (input_is_terminal())
        print_aside(on_windows ? "Paste the log, then press Ctrl-Z and Enter.\n"
                               : "Paste the log, then press Ctrl-D.\n");
    std::string bytes;
    for (std::string more; !(more = read_input(1 << 16)).empty();) {
        bytes += more;
        if (bytes.size() > limits::file_bytes) throw Error("the log is larger than the limit of 64 MiB for a file");
    }
    return bytes;
}

std::string read_log_bytes(const std::string& name) {
    if (name == "-") return read_standard_input();
    try {
        return disk().read(absolute_path(name));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", name, error.what()));
    }
}

ExitCode explain_log(const Arguments& arguments) {
    auto job = optional_lint_job(arguments.subject, arguments.project);
    const std::string bytes = read_log_bytes(arguments.log);
    const LogReading reading = read_log(decode(bytes, detect_encoding(bytes)));
    std::optional<LintRun> run;
    if (job && !arguments.gpus.empty()) job->lint_options.gpus = resolve_gpus(arguments.gpus);
    if (job) run.emplace(lint_for_log(std::move(*job), reading, disk()));
    const auto* findings = run ? &run->result.findings : nullptr;
    print_result(arguments.format == "json" ? log_report_json(reading, findings, working_folder()).dump()
                                            : log_report_text(reading, findings, {working_folder(), use_colour()}));
    return ExitCode::fine;
}

ExitCode run(const Arguments& arguments) {
    if (arguments.format == "markdown" && !(arguments.log.empty() && arguments.subject.empty()))
        throw Error("--format markdown is for the reference of all rules, so it takes neither a rule nor a log");
    if (!arguments.log.empty()) return explain_log(arguments);
    return arguments.subject.empty() ? explain_rules(arguments) : explain_rule(arguments);
}

} // namespace

Command command() {
    const auto arguments = std::make_shared<Arguments>();
    Command command{.name = "explain",
                    .rank = 50,
                    .summary = "Explain a rule, or find the cause of an error in a build or run-time log",
                    .examples = {"cudagen explain", "cudagen explain missing-cudart",
                                 "cudagen explain --log build.log MyProject",
                                 "cmake --build build 2>&1 | cudagen explain --log"}};
    command.add_option("RULE_OR_PATH", "", arguments->subject,
                       "A rule's name or code (default: list them); with --log, the project");
    command.add_option("--log", "FILE", arguments->log, "The log to explain; standard input without FILE, or for -")
        .implicit_value = "-";
    command.add_option("--arch,--gpu", "LIST", arguments->gpus, "With a project: the GPUs that the program ran on");
    arguments->project.declare(command);
    command.add_option("--format", "", arguments->format, "How to report (default: text)")
        .one_of({"text", "json", "markdown"});
    command.run = [arguments] { return run(*arguments); };
    return command;
}

} // namespace cudagen::commands::explain_command
