#include "cli/command.h"
#include "cli/terminal.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "support/text/version.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

namespace cudagen {
namespace commands {
/// The build makes this from the names of the command files.
std::vector<Command> registered();
} // namespace commands

namespace {

constexpr std::string_view overview = R"(Examples:
  cudagen new MyProject     write a Visual Studio and CMake project for this machine
  cudagen lint .            check every project under this folder
  cudagen smoke MyProject   run a kernel on the GPU with the project's settings

Exit codes: 0 fine, 1 a fault was found, 2 the job could not be done, 77 no GPU to run on.)";

class HelpFormatter : public CLI::Formatter {
public:
    /// Shows the placeholder alone, without CLI11's type names and validator descriptions.
    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_option_text().empty() ? "" : ' ' + option->get_option_text();
    }
};

void store(const Option& option, const std::vector<std::string>& values) {
    const std::string& last = values.back();
    if (const auto* list = std::get_if<std::vector<std::string>*>(&option.receiver)) **list = values;
    if (const auto* text = std::get_if<std::string*>(&option.receiver)) {
        **text = last;
        if (values.front() != last)
            print_trouble(option.names.substr(0, option.names.find(',')) +
                          " was given more than once; only the last, '" + last + "', counts");
    }
    if (const auto* number = std::get_if<std::optional<int>*>(&option.receiver)) {
        **number = parse_int(last);
        if ((*number)->value_or(-1) < 0)
            throw CLI::ValidationError(option.names, "'" + last + "' is not a whole number");
    }
    if (!option.choices.empty() && !has_item(option.choices, last))
        throw CLI::ValidationError(option.names, "'" + last + "' is not " + join_in_words(option.choices, "or"));
}

void declare(CLI::App& app, const Option& option) {
    if (const auto* flag = std::get_if<bool*>(&option.receiver)) {
        app.add_flag_callback(option.names, [is_set = *flag] { *is_set = true; }, option.help);
        return;
    }
    const CLI::callback_t receive = [&option](const CLI::results_t& values) {
        store(option, values.empty() ? CLI::results_t{option.implicit_value} : values);
        return true;
    };
    const bool positional = !option.names.starts_with('-');
    CLI::Option* declared = app.add_option(option.names, receive, option.help)->required(option.required);
    if (!positional)
        declared->option_text(option.choices.empty() ? option.value_name : join(option.choices, "|"))->take_all();
    if (!option.implicit_value.empty()) declared->expected(0, 1)->default_str(option.implicit_value);
    if (positional && std::holds_alternative<std::vector<std::string>*>(option.receiver))
        declared->expected(1, -1)->allow_extra_args();
}

std::string usage_trouble(const CLI::App& app, const CLI::ParseError& error, const std::string& first_argument,
                          const std::vector<Command>& commands) {
    if (!app.get_subcommands().empty())
        return std::string(error.what()) + "\nSee 'cudagen " + app.get_subcommands().front()->get_name() + " --help'.";
    const auto meant = closest_word(first_argument, transformed(commands, &Command::name));
    return "'" + first_argument + "' is not a command" + (meant ? "; did you mean '" + *meant + "'?" : "") +
           "\nSee 'cudagen --help'.";
}

} // namespace

std::vector<Command> all_commands() {
    auto list = commands::registered();
    std::ranges::sort(list, {}, &Command::rank);
    return list;
}

ExitCode run_command_line(std::vector<std::string> arguments) {
    const Version version = program_version();
    CLI::App app("Generates CUDA projects, finds and repairs faults in them, and tests them on the GPU.", "cudagen");
    app.formatter(std::make_shared<HelpFormatter>());
    app.set_version_flag("--version", "cudagen " + version.without_patch().str() + '.' + std::to_string(version.patch));
    app.allow_windows_style_options(false);
    app.require_subcommand(1);

    const std::vector<Command> commands = all_commands();
    for (const Command& command : commands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
        subcommand->group("Commands")->footer("Examples:\n  " + join(command.examples, "\n  "));
        for (const Option& option : command.options)
            declare(*subcommand, option);
    }
    app.footer(std::string(overview));
    if (arguments.empty()) {
        print_aside(app.help());
        return ExitCode::trouble;
    }

    const std::string first_argument = arguments.front();
    try {
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::CallForVersion& request) {
        print_result(std::string(request.what()) + '\n');
        return ExitCode::fine;
    } catch (const CLI::Success&) {
        print_result(app.help());
        return ExitCode::fine;
    } catch (const CLI::ParseError& error) {
        print_trouble(usage_trouble(app, error, first_argument, commands));
        return ExitCode::trouble;
    }
    return std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name)->run();
}

} // namespace cudagen
