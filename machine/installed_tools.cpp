#include "machine/installed_tools.h"

#include "machine/visual_studio.h"
#include "support/files/paths.h"
#include "support/system/parallel.h"
#include "support/text/strings.h"

#include <algorithm>
#include <set>

namespace cudagen {
namespace {

/// Takes the first version in "cmake version 3.25.1", "Debian clang version 14.0.6" or "12.2.0".
void ask_tool_version(const Host& host, InstalledTool& tool) {
    // From GCC 7 on, -dumpversion alone may give only the major version; older ones skip the first option.
    const ProcessResult result = tool.family == "gcc" ? host.run({tool.path, {"-dumpfullversion", "-dumpversion"}})
                                                      : host.run({tool.path, {"--version"}});
    if (!result.succeeded()) {
        tool.failure = result.describe_end();
        return;
    }
    for (const auto word : split_words(result.output, " -\r\n"))
        if (!tool.version && contains(word, ".")) tool.version = Version::parse(word);
    if (!tool.version) tool.failure = "does not print a version";
}

std::string compiler_family(std::string_view file_name) {
    const std::size_t dash = file_name.find('-');
    if (dash != std::string_view::npos && !Version::parse(file_name.substr(dash + 1))) return {};
    if (file_name.substr(0, dash) == "g++") return "gcc";
    return file_name.substr(0, dash) == "clang++" ? "clang" : "";
}

} // namespace

std::vector<InstalledTool> find_unix_compilers(const Host& host) {
    std::vector<InstalledTool> compilers;
    if (host.is_windows()) return compilers;
    std::set<std::string> targets;
    const auto add = [&](const std::string& family, const std::string& path) {
        // All of ccache's links lead to one program, so the family is part of the identity.
        if (targets.insert(family + host.resolve_links(path)).second) compilers.push_back({family, path});
    };
    if (const std::string plain = host.find_on_path("g++"); !plain.empty()) add("gcc", plain);
    for (const std::string& folder : host.path_folders())
        for (const FolderEntry& entry : host.files().list(folder))
            if (const auto family = compiler_family(entry.name); !family.empty() && entry.kind == FileKind::file)
                add(family, paths::resolve(folder, entry.name));
    parallel_for(compilers.size(), 16, [&](std::size_t index) { ask_tool_version(host, compilers[index]); });
    return compilers;
}

std::optional<InstalledTool> find_cmake(const Host& host) {
    InstalledTool cmake{"cmake", host.find_on_path("cmake")};
    if (cmake.path.empty()) {
        std::vector<std::string> candidates{host.path_variable("ProgramFiles") + "/CMake/bin/cmake.exe"};
        for (const VisualStudio& studio : find_visual_studios(host).instances)
            candidates.push_back(studio.folder + "/Common7/IDE/CommonExtensions/Microsoft/CMake/CMake/bin/cmake.exe");
        cmake.path = host.first_file(candidates);
    }
    if (cmake.path.empty()) return std::nullopt;
    ask_tool_version(host, cmake);
    return cmake;
}

bool has_nvidia_card(const Host& host) {
    if (host.is_windows())
        return std::ranges::any_of(host.registry_keys(R"(SYSTEM\CurrentControlSet\Enum\PCI)"),
                                   [](const std::string& device) { return istarts_with(device, "VEN_10DE"); });
    return std::ranges::any_of(host.subfolders("/sys/bus/pci/devices"), [&](const std::string& device) {
        return host.text_of_file(device + "/vendor").starts_with("0x10de") &&
               host.text_of_file(device + "/class").starts_with("0x03");
    });
}

} // namespace cudagen
