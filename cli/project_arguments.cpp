#include "cli/project_arguments.h"

#include "machine/installed_toolkits.h"
#include "support/error.h"
#include "support/file_system.h"
#include "support/paths.h"
#include "support/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen {
namespace {

void add_native_gpus(std::vector<WantedGpu>& gpus) {
    const Driver& driver = this_host().driver();
    if (driver.gpus.empty())
        throw Error("--arch native: no GPU was found; name an architecture or a card, or run 'cudagen doctor'");
    add_wanted(driver.gpus, gpus);
}

} // namespace

void ProjectArguments::declare(Command& command) {
    command.add_option("--toolkit", "X.Y", toolkit,
                       "The CUDA version that will do the build, or 'native' for the installed one");
    declare_without_toolkit(command);
}

void ProjectArguments::declare_without_toolkit(Command& command) {
    command.add_option("--configuration", "NAME", configuration,
                       "Only this configuration, such as Debug or \"Debug|x64\"");
    command.add_option("--preset", "NAME", preset, "A configure preset from CMakePresets.json");
    command.add_option("-D", "NAME=VALUE", definitions, "Set an MSBuild property or a CMake cache variable");
}

ReadOptions ProjectArguments::read_options() const {
    ReadOptions options{.toolkit = resolve_toolkit(toolkit), .configuration = configuration, .preset = preset};
    for (const std::string& definition : definitions) {
        const std::size_t equals = definition.find('=');
        if (equals == 0 || equals == std::string::npos)
            throw Error(fmt::format("-D {}: write it as NAME=VALUE", definition));
        // CMake allows a type after the name, as in NAME:BOOL=ON.
        options.definitions.push_back(
            {definition.substr(0, std::min(equals, definition.find(':'))), definition.substr(equals + 1)});
    }
    return options;
}

std::optional<Version> resolve_toolkit(const std::string& text) {
    if (text.empty()) return std::nullopt;
    if (!iequals(text, "native")) return parse_toolkit_version(text);
    const auto installed = find_installed_toolkits(this_host());
    if (const InstalledToolkit* toolkit = default_toolkit(installed)) return toolkit->version;
    throw Error("--toolkit native: no working CUDA toolkit was found; name a version, or run 'cudagen doctor'");
}

std::vector<WantedGpu> resolve_gpus(const std::string& text) {
    std::vector<WantedGpu> gpus;
    for (const auto word : split_words(text, ",;")) {
        if (iequals(word, "native")) add_native_gpus(gpus);
        else gpus.push_back(parse_gpu(word));
    }
    return gpus;
}

std::string absolute_path(const std::string& path) { return paths::resolve(working_folder(), path); }

} // namespace cudagen
