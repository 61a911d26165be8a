#include "cli/command.h"

#include <algorithm>

namespace cudagen {
namespace commands {
/// The build makes this from the names of the command files.
std::vector<Command> registered();
} // namespace commands

void Command::add_flag(std::string names, bool& value, std::string help) {
    options.push_back({.names = std::move(names), .help = std::move(help), .flag = &value});
}

Option& Command::add_option(std::string names, std::string value_name, std::string& value, std::string help) {
    return options.emplace_back(Option{
        .names = std::move(names), .value_name = std::move(value_name), .help = std::move(help), .text = &value});
}

Option& Command::add_option(std::string names, std::string value_name, std::optional<int>& value, std::string help) {
    return options.emplace_back(Option{
        .names = std::move(names), .value_name = std::move(value_name), .help = std::move(help), .number = &value});
}

Option& Command::add_option(std::string names, std::string value_name, std::vector<std::string>& values,
                            std::string help) {
    return options.emplace_back(Option{
        .names = std::move(names), .value_name = std::move(value_name), .help = std::move(help), .list = &values});
}

std::vector<Command> all_commands() {
    auto list = commands::registered();
    std::ranges::sort(list, {}, &Command::rank);
    return list;
}

} // namespace cudagen
