#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace cudagen {

enum class ExitCode {
    fine = 0,
    /// An error or warning was found, or the smoke test failed.
    fault_found = 1,
    /// The job could not be done.
    trouble = 2,
    /// The smoke test was built, but there is no GPU to run it on.
    no_gpu = 77,
};

/// One option or positional argument. Commands describe them as data, so that only one file compiles CLI11.
struct Option {
    /// "--arch,--gpu", "-D", or an upper-case name for a positional argument.
    std::string names;
    /// The placeholder in the help, such as "X.Y". Unused for flags and positional arguments.
    std::string value_name;
    std::string help;
    /// What receives the value. A list may be given several times; as a positional argument it takes all that are left.
    std::variant<bool*, std::string*, std::optional<int>*, std::vector<std::string>*> receiver;
    std::vector<std::string> choices;
    bool required = false;
    /// What it takes when it is given without a value; empty if it needs one.
    std::string implicit_value;

    Option& one_of(std::vector<std::string> allowed) {
        choices = std::move(allowed);
        return *this;
    }
};

/// A command is one file, `commands/<name>.cpp`, that defines `cudagen::commands::<name>_command::command()`.
/// The build registers it by that name.
class Command {
public:
    std::string name;
    /// Its place in the help.
    int rank = 0;
    std::string summary;
    /// Shown under the options, one command line each.
    std::vector<std::string> examples;
    std::vector<Option> options;
    /// An Error that it throws is printed and ends the program with ExitCode::trouble.
    std::function<ExitCode()> run;

    /// Sets `run`, and returns the arguments that the function will get, for the options to fill in.
    template <class Arguments> std::remove_const_t<Arguments>& run_with(ExitCode (*function)(Arguments&)) {
        const auto arguments = std::make_shared<std::remove_const_t<Arguments>>();
        run = [function, arguments] { return function(*arguments); };
        return *arguments;
    }

    template <class T> Option& add_option(std::string names, std::string value_name, T& value, std::string help) {
        return options.emplace_back(Option{std::move(names), std::move(value_name), std::move(help), &value});
    }
    void add_flag(std::string names, bool& value, std::string help) {
        add_option(std::move(names), "", value, std::move(help));
    }
};

/// In the order of the help.
std::vector<Command> all_commands();

/// Parses the arguments, which are UTF-8 and lack the program's name, and runs the command.
ExitCode run_command_line(std::vector<std::string> arguments);

} // namespace cudagen
