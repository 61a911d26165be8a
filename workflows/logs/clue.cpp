#include "workflows/logs/clue.h"

#include "toolkit/toolkit_path.h"
#include "workflows/logs/parsing/lines.h"
#include "workflows/logs/parsing/spelling.h"

#include <fmt/core.h>

namespace cudagen::logs {

Clue::Clue(const ParsedLog& whole, const PatternSubject& subject, LogCause& cause)
    : diagnostic(cause.diagnostic), log(whole), subject_(subject), cause_(cause) {}

std::string Clue::quoted() const { return first_quoted(diagnostic.message); }

std::vector<std::string> Clue::arguments() const { return arguments_of(diagnostic.command ? *diagnostic.command : ""); }

const Toolkit* Clue::toolkit() const { return log.build.toolkit ? find_toolkit(*log.build.toolkit) : nullptr; }

std::string Clue::toolkit_name() const {
    return log.build.toolkit ? "CUDA " + log.build.toolkit->str() : "this toolkit";
}

std::string Clue::in_toolkit(std::string_view rest) const {
    std::string folder(log.build.windows ? remedies().toolkit_folder_on_windows : remedies().toolkit_folder);
    if (folder.starts_with('/') && log.build.toolkit && log.mentions("/usr/local/cuda-" + log.build.toolkit->str()))
        folder += "-" + log.build.toolkit->str();
    return fmt::format("{}/{}", folder, rest);
}

std::string Clue::toolkit_folder_given_with(std::string_view option) const {
    for (const std::string& argument : arguments())
        if (argument.starts_with(option) && parse_toolkit_path(argument.substr(option.size())))
            return argument.substr(option.size());
    return "";
}

bool Clue::tell(std::string message, std::string help) {
    cause_.message = std::move(message);
    if (!help.empty()) cause_.help = std::move(help);
    return true;
}

bool Clue::advise(std::string_view Remedies::* remedy, std::string_view value) {
    const std::string_view target = diagnostic.target.empty() ? "YOUR_TARGET" : std::string_view(diagnostic.target);
    const std::string sentence = fmt::format(fmt::runtime(remedies().*remedy), value, target);
    if (!sentence.empty()) cause_.help.append(cause_.help.empty() ? "" : " ").append(sentence);
    return true;
}

bool Clue::append(Intent::Subject subject, std::string_view value) {
    cause_.repair.push_back({.action = Intent::Action::append, .subject = subject, .value = std::string(value)});
    return true;
}

bool Clue::add_nvcc_option(std::string_view option) {
    return advise(&Remedies::nvcc_option, option) && append(Intent::Subject::nvcc_arguments, option);
}

bool Clue::add_host_option(std::string_view option) {
    return advise(&Remedies::host_option, option) && append(Intent::Subject::host_arguments, option);
}

bool Clue::link(std::string_view library) {
    return advise(&Remedies::library, library == "cuda" ? remedies().driver_library : library) &&
           append(Intent::Subject::libraries, library);
}

bool Clue::raise_standard(std::string_view standard) {
    cause_.repair.push_back({.subject = Intent::Subject::cuda_standard, .value = std::string(standard)});
    return advise(&Remedies::standard, standard);
}

bool Clue::include(std::string_view header) {
    cause_.header_to_include = header;
    cause_.help = fmt::format("Add #include <{}> at the top of the file.", header);
    return true;
}

} // namespace cudagen::logs
