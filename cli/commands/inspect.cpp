#include "binary/reader.h"
#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "linter/reports/json_report.h"
#include "linter/reports/line_reports.h"
#include "machine/host.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text/strings.h"
#include "toolkit/drivers.h"
#include "workflows/inspect/inspection.h"

#include <algorithm>

namespace cudagen::commands::inspect_command {
namespace {

struct Arguments {
    std::vector<std::string> paths;
    std::string gpus;
    std::string driver;
    std::string torch;
    std::string format = "text";
};

std::optional<Version> resolve_driver(const Arguments& arguments) {
    const auto is_native = [](std::string_view word) { return iequals(word, "native"); };
    if (arguments.driver.empty()) {
        // This machine's GPUs come with this machine's driver.
        const auto words = split_words(arguments.gpus, ",;");
        return !words.empty() && std::ranges::all_of(words, is_native) ? this_host().driver().cuda_version
                                                                       : std::nullopt;
    }
    if (!is_native(arguments.driver)) return parse_driver(arguments.driver);
    if (const auto version = this_host().driver().cuda_version) return version;
    throw Error("--driver native: no working driver was found; name a version, or run 'cudagen doctor'");
}

void print_report(const inspect::Inspection& inspection, const std::string& format) {
    const std::string folder = working_folder();
    if (format == "text") print_result(inspect::report_text(inspection, {folder, use_colour()}));
    if (format == "json") print_result(inspect::report_json(inspection, folder).dump());
    if (format == "sarif") print_result(sarif_report(inspection.result, folder).dump());
    if (format == "github" || format == "msbuild") {
        const std::vector<Finding>& findings = inspection.result.findings;
        print_result(format == "github" ? github_report(findings, folder) : msbuild_report(findings, folder));
        print_aside(remarks_text(inspection.result, {folder}));
    }
}

ExitCode run(const Arguments& arguments) {
    BinaryOptions options{resolve_gpus(arguments.gpus), resolve_driver(arguments), resolve_torch(arguments.torch)};
    const auto inputs = transformed(arguments.paths, absolute_path);
    const inspect::Inspection inspection(binary::read_binaries(inputs), std::move(options));
    print_report(inspection, arguments.format);
    return inspection.count(Severity::error) + inspection.count(Severity::warning) > 0 ? ExitCode::fault_found
                                                                                       : ExitCode::fine;
}

} // namespace

Command command() {
    Command command{.name = "inspect",
                    .rank = 45,
                    .summary = "Tell which GPUs a built program, library or wheel runs on",
                    .examples = {"cudagen inspect build/app", "cudagen inspect ext.whl --arch native --torch native",
                                 "cudagen inspect dist --arch \"T4,RTX 5090\" --driver 550.54"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("PATH", "", arguments.paths, "Programs, libraries, objects, wheels, zips or folders").required =
        true;
    command.add_option("--arch,--gpu", "LIST", arguments.gpus, "The GPUs that it has to run on, or 'native'");
    command.add_option("--driver", "VERSION", arguments.driver,
                       "The driver that it has to run with, such as 550.54, or 'native'");
    command.add_option("--torch", "X.Y", arguments.torch,
                       "The PyTorch that will load it, such as 2.8 or 2.8+cu128, or 'native'");
    command.add_option("--format", "", arguments.format, "The form of the report")
        .one_of({"text", "json", "sarif", "msbuild", "github"});
    return command;
}

} // namespace cudagen::commands::inspect_command
