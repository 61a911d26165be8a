#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "linter/rule_pages.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/limits.h"
#include "support/system/console.h"
#include "support/system/environment.h"
#include "support/text/diff.h"
#include "support/text/strings.h"
#include "toolkit/glossary.h"
#include "workflows/logs/log_binaries.h"
#include "workflows/logs/log_project.h"
#include "workflows/logs/log_report.h"
#include "workflows/logs/parsing/lines.h"

#include <fmt/core.h>

namespace cudagen::commands::explain_command {
namespace {

struct Arguments {
    /// A rule, an error's code or its text; or with a log, the project.
    std::string subject;
    std::string log;
    std::string gpus;
    ProjectChoices project;
    std::string format;
    bool fix = false;
    bool unsafe_fixes = false;
    bool diff = false;
};

std::string term_list() {
    std::string list = "\nWords\n";
    for (const Term& term : glossary())
        list += fmt::format("  {}\n", term.name);
    return list;
}

ExitCode explain_rules(const Arguments& arguments) {
    if (arguments.format == "markdown") print_result(rule_reference());
    else if (arguments.format != "json") print_result(rule_list() + term_list());
    else
        print_result(Json::object()
                         .set("version", 1)
                         .set("rules", json_array(all_rules(), [](const Rule* rule) { return rule_json(*rule); }))
                         .dump());
    return ExitCode::fine;
}

Error unknown_subject(const std::string& subject) {
    if (disk().kind(absolute_path(subject)) == FileKind::file)
        return Error(fmt::format("'{}' is not a rule\nFor a log, write 'cudagen explain --log FILE'.", subject));
    const auto name_of_rule = [](const Rule* rule) { return std::string(rule->name); };
    const auto meant = closest_word(subject, transformed(all_rules(), name_of_rule));
    return Error(fmt::format("'{}' is neither a rule nor an error that cudagen knows{}\n'cudagen explain' lists the "
                             "rules, and 'cudagen explain --log FILE' reads a whole log.",
                             subject, meant ? "; did you mean '" + *meant + "'?" : ""));
}

ParsedLog parse_for_toolkit(std::string_view text, const Arguments& arguments) {
    ParsedLog log = parse_log(text);
    if (const auto toolkit = resolve_toolkit(arguments.project.toolkit)) log.build.toolkit = toolkit;
    return log;
}

void print_reading(const LogReading& reading, const std::vector<Finding>* findings, const Arguments& arguments) {
    print_result(arguments.format == "json" ? log_report_json(reading, findings, working_folder()).dump()
                                            : log_report_text(reading, findings, {working_folder(), use_colour()}));
}

ExitCode explain_subject(const Arguments& arguments) {
    const bool as_json = arguments.format == "json";
    if (const Rule* rule = find_rule(arguments.subject)) {
        print_result(as_json ? rule_json(*rule).dump() : rule_page(*rule));
    } else if (const Term* term = find_term(arguments.subject)) {
        const std::string_view meaning = trim(term->meaning);
        print_result(as_json ? Json::object().set("version", 1).set("word", term->name).set("meaning", meaning).dump()
                             : fmt::format("{}\n\n{}\n", term->name, meaning));
    } else if (const auto named = signatures_named(arguments.subject); !named.empty()) {
        print_result(as_json ? signatures_json(named).dump() : signatures_text(named, {"", use_colour()}));
    } else {
        const LogReading reading = read_log(parse_for_toolkit(arguments.subject, arguments));
        if (reading.causes.empty()) throw unknown_subject(arguments.subject);
        print_reading(reading, nullptr, arguments);
    }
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

ExitCode repair_project(const LogInProject& log, Session& session, const Arguments& arguments) {
    const auto repairs = repair_causes(log, {.unsafe = arguments.unsafe_fixes}, session);
    if (arguments.diff) {
        print_result(unified_diff(session.changes(), working_folder()));
    } else {
        write_files(session.changes());
        print_reading(log.reading, &log.run.result.findings, arguments);
    }
    for (const FileChange& change : session.changes())
        print_trouble(fmt::format("{} {}", arguments.diff ? "would change" : "changed",
                                  paths::relative(change.path, working_folder())));
    bool is_done = !log.reading.other_error;
    for (const auto& [id, obstacle] : repairs) {
        print_trouble(obstacle.empty() ? fmt::format("{} {}", arguments.diff ? "would repair" : "repaired", id)
                                       : fmt::format("did not repair {}: {}", id, obstacle));
        is_done = is_done && obstacle.empty();
    }
    if (repairs.empty()) print_trouble("the log shows nothing that cudagen can repair");
    return is_done ? ExitCode::fine : ExitCode::fault_found;
}

ExitCode explain_log(const Arguments& arguments) {
    const bool names_binary = !arguments.subject.empty() && is_binary_file(absolute_path(arguments.subject));
    const bool repairs = arguments.fix || arguments.diff;
    if (names_binary && repairs) throw Error("--fix and --diff need the project, not a file that it built");
    auto job = optional_lint_job(names_binary ? "" : arguments.subject, arguments.project);
    const std::string bytes = read_log_bytes(arguments.log);
    if (trim(bytes).empty())
        print_trouble("the log is empty; to save the errors too, end the build command with > build.log 2>&1");
    ParsedLog log = parse_for_toolkit(logs::decode_log(bytes), arguments);
    const std::string folder = working_folder();
    const auto binaries = names_binary ? std::vector{absolute_path(arguments.subject)} : binaries_named_in(log, folder);
    const std::vector<WantedGpu> gpus = resolve_gpus(arguments.gpus);
    if (!job) {
        LogReading reading = read_log(log);
        tell_architectures(reading, binaries, gpus, folder);
        print_reading(reading, nullptr, arguments);
        return ExitCode::fine;
    }
    if (!arguments.gpus.empty()) job->lint_options.gpus = gpus;
    Session session(disk(), job->inputs);
    LogInProject joined = read_log_in_project(std::move(log), std::move(*job), session);
    tell_architectures(joined.reading, binaries, gpus, folder);
    if (repairs) return repair_project(joined, session, arguments);
    print_reading(joined.reading, &joined.run.result.findings, arguments);
    return ExitCode::fine;
}

ExitCode run(const Arguments& arguments) {
    if (arguments.format == "markdown" && !(arguments.log.empty() && arguments.subject.empty()))
        throw Error("--format markdown is for the reference of all rules, so it takes neither a rule nor a log");
    const bool repairs = arguments.fix || arguments.diff;
    if (repairs && (arguments.log.empty() || arguments.subject.empty()))
        throw Error("--fix and --diff need a log and a project: cudagen explain --log FILE PATH --fix");
    if (arguments.unsafe_fixes && !repairs) throw Error("--unsafe-fixes needs --fix or --diff");
    if (arguments.diff && arguments.format == "json") throw Error("--diff prints a diff, so it cannot take --format");
    if (!arguments.log.empty()) return explain_log(arguments);
    return arguments.subject.empty() ? explain_rules(arguments) : explain_subject(arguments);
}

} // namespace

Command command() {
    Command command{.name = "explain",
                    .rank = 50,
                    .summary = "Explain a rule or a word, or find the cause of an error in a build or run-time log",
                    .examples = {"cudagen explain", "cudagen explain missing-cudart", "cudagen explain ptx",
                                 "cudagen explain MSB3721", "cudagen explain --log build.log MyProject --fix",
                                 "cmake --build build 2>&1 | cudagen explain --log"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("RULE_OR_PATH", "", arguments.subject,
                       "A rule, a word, or an error's code or text (default: list the rules); with --log, the project");
    command.add_option("--log", "FILE", arguments.log, "The log to explain; standard input without FILE, or for -")
        .implicit_value = "-";
    command.add_option("--arch,--gpu", "LIST", arguments.gpus, "With a log: the GPUs that the program ran on");
    add_project_options(command, arguments.project);
    command.add_option("--format", "", arguments.format, "How to report (default: text)")
        .one_of({"text", "json", "markdown"});
    command.add_flag("--fix", arguments.fix, "With a log and a project: repair the causes");
    command.add_flag("--unsafe-fixes", arguments.unsafe_fixes,
                     "Also make repairs that may change what the build means");
    command.add_flag("--diff", arguments.diff, "Print the repairs as a diff, and write nothing");
    return command;
}

} // namespace cudagen::commands::explain_command
