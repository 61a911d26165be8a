#include "model/commands/words.h"
#include "support/text/strings.h"
#include "workflows/logs/parsing/lines.h"
#include "workflows/logs/parsing/spelling.h"

#include <algorithm>

namespace cudagen::logs {
namespace {

bool is_build_program(std::string_view word) {
    std::string name = to_lower(last_element(word));
    name = name.substr(0, name.find(".exe"));
    // x86_64-linux-gnu-g++-12
    name.erase(name.find_last_not_of("-0123456789.") + 1);
    return equals_any(name.substr(name.rfind('-') + 1),
                      "nvcc|gcc|g++|c++|cc|clang|clang++|cl|link|mpicc|mpicxx|mpic++");
}

/// The first argument, as it is written.
std::string_view first_word(std::string_view line) {
    if (line.starts_with('"')) return line.substr(0, std::min(line.find('"', 1), line.size() - 1) + 1);
    // Windows finds "C:\Program Files\…\nvcc" without quotes too.
    const std::size_t program = line.substr(0, 200).substr(std::min<std::size_t>(1, line.size())).starts_with(":\\")
                                    ? find_any(line.substr(0, 200), "nvcc|.exe ")
                                    : std::string_view::npos;
    return line.substr(0, line.find(' ', program == std::string_view::npos ? 0 : program));
}

std::string_view without_prompt(std::string_view line) {
    const std::size_t end = line.substr(0, 200).find_first_of(">$#!");
    const bool is_prompt = end != std::string_view::npos && !has_any(line.substr(0, end), " -|\"");
    return is_prompt ? trim(line.substr(end + 1)) : line;
}

} // namespace

std::string_view command_in(std::string_view line) {
    line = without_prompt(line);
    for (int skipped = 0; skipped < 6 && !line.empty(); ++skipped) {
        const std::string_view word = first_word(line);
        const std::string_view rest = trim(line.substr(word.size()));
        if (is_build_program(replace_all(word, "\"", "")))
            return starts_with_any(rest, "-|/") || has_any(first_word(rest), ".cu|.cpp|.o") ? line : "";
        const bool leads_up = has_any(word, "=|/|ccache") || equals_any(word, "cd|&&|:|+|sudo|cmd.exe");
        if (!leads_up || (word.size() > 1 && word.ends_with(':'))) break;
        line = word == "cd" ? text_after(rest, "&& ") : rest;
    }
    return {};
}

std::vector<std::string> arguments_of(std::string_view command) {
    std::vector<std::string> arguments;
    if (command.empty()) return arguments;
    arguments.push_back(replace_all(first_word(command), "\"", ""));
    const Text rest(command.substr(first_word(command).size()), {});
    for (const Text& word : split_command_line(rest, Quoting::windows))
        arguments.emplace_back(word.str());
    return arguments;
}

} // namespace cudagen::logs
