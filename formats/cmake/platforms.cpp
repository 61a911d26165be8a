#include "formats/cmake/platforms.h"

#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

bool is_posix_only(std::string_view word) {
    if (word.starts_with("-l")) word.remove_prefix(2);
    if (word.starts_with("-Xcompiler=")) word.remove_prefix(11);
    const auto starts = [&](std::string_view prefix) { return word.starts_with(prefix); };
    return std::ranges::any_of(
               std::initializer_list<std::string_view>{"/usr/", "/opt/", "/home/", "-march=", "-Wl,", "-std=gnu"},
               starts) ||
           word.ends_with(".so") || word.ends_with(".a") ||
           is_one_of(word, {"pthread", "-pthread", "m", "dl", "rt", "stdc++", "stdc++fs", "gomp", "-fPIC", "-fopenmp",
                            "-Wextra", "-Wpedantic", "-pedantic", "-ffast-math"});
}

bool is_windows_only(std::string_view word) {
    if (word.starts_with("-Xcompiler=")) word.remove_prefix(11);
    const bool has_drive =
        word.size() > 2 && is_letter(word[0]) && word[1] == ':' && (word[2] == '/' || word[2] == '\\');
    const bool is_switch = word.size() > 1 && word[0] == '/' && word.rfind('/') == 0;
    return has_drive || is_switch || iends_with(word, ".lib");
}

bool asks_about_system(const Evaluation& evaluation) {
    const auto asks = [](const Command& command) {
        return command.name != "message" && mentions(command, {"WIN32", "MSVC", "UNIX", "Windows", "Linux", "LINUX"});
    };
    return std::ranges::any_of(
        evaluation.scripts, [&](const ScriptFile* file) { return std::ranges::any_of(file->script.commands, asks); });
}

} // namespace

bool is_written_for_other_system(const Evaluation& evaluation) {
    const Configuration& configuration = evaluation.configuration;
    // The project's own folders lie wherever it was checked out, such as under /home/NAME.
    const std::string& root = evaluation.entered_folders.front();
    std::string_view home = root;
    while (std::ranges::count(home, '/') > 2)
        home = paths::parent(home);
    const auto is_foreign = [&](const Entry& entry) {
        return entry.certain && entry.origin.is_written() && !paths::is_inside(entry.text, home) &&
               (configuration.is_windows() ? is_posix_only : is_windows_only)(entry.text);
    };
    const auto has_foreign = [&](const List& list) { return std::ranges::any_of(list.entries, is_foreign); };
    const auto target_has_foreign = [&](const Target& target) {
        const CompileOptions* previous = nullptr;
        const auto source_has_foreign = [&](const Source& source) {
            const CompileOptions& options = *source.options;
            return std::exchange(previous, &options) != &options &&
                   (has_foreign(options.arguments) || has_foreign(options.host_arguments) ||
                    has_foreign(options.include_folders));
        };
        return has_foreign(target.libraries) || has_foreign(target.library_folders) ||
               has_foreign(target.link_arguments) || std::ranges::any_of(target.sources, source_has_foreign);
    };
    return (has_foreign(configuration.toolkit.paths) ||
            std::ranges::any_of(configuration.targets, target_has_foreign)) &&
           !asks_about_system(evaluation);
}

bool refuses_configuration(const Evaluation& evaluation, const Evaluation& other) {
    const auto is_shared = [&](const FatalMessage& message) {
        return has_item(other.fatal_messages, message.where, &FatalMessage::where);
    };
    return evaluation.fatal_messages.size() > other.fatal_messages.size() &&
           !std::ranges::all_of(evaluation.fatal_messages, is_shared);
}

} // namespace cudagen::cmake
