#include "machine/descriptions.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/doctor/checks.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::doctor {
namespace {

std::string how_to_set(const Host& host, std::string_view variable, std::string_view path) {
    if (host.is_windows())
        return fmt::format("run: setx {} \"{}\" and open a new prompt", variable, host.native_spelling(path));
    return fmt::format("add to your shell's profile: export {}={}", variable, quote_for_shell(path));
}

std::string how_to_put_on_path(const Host& host, const InstalledToolkit& toolkit) {
    const std::string_view folder = paths::parent(toolkit.nvcc);
    if (host.is_windows())
        return fmt::format("put {} first in PATH (Settings > 'Edit the system environment variables')",
                           host.native_spelling(folder));
    return fmt::format("add to your shell's profile: export PATH={}:\"$PATH\"", quote_for_shell(folder));
}

const InstalledToolkit* toolkit_found_by(const Survey& survey, std::string_view source) {
    return first_where(survey.toolkits, [&](const auto& toolkit) { return toolkit.is_found_by(source); });
}

void report_no_toolkit(const Survey& survey, Problems& problems) {
    std::string help = "install the CUDA Toolkit from NVIDIA";
    if (!survey.driver.gpus.empty()) help = advice_on_toolkit_for(survey.driver.gpus.front().architecture);
    if (survey.driver.cuda_version)
        help += fmt::format("; this driver runs toolkits up to {}", survey.driver.cuda_version->str());
    problems.push_back({"no-toolkit", Severity::error,
                        survey.toolkits.empty() ? "no CUDA toolkit was found; the driver alone has no compiler"
                                                : "no CUDA toolkit here works",
                        help});
}

void check_variable(const Host& host, const Survey& survey, const std::string& name, Problems& problems) {
    const InstalledToolkit* named = toolkit_found_by(survey, name);
    const InstalledToolkit* on_path = toolkit_found_by(survey, "PATH");
    const auto point_at = [&](const InstalledToolkit& toolkit) {
        return how_to_set(host, name, name == "CUDACXX" ? toolkit.nvcc : toolkit.folder);
    };
    const auto promised =
        name.starts_with("CUDA_PATH_V") ? Version::parse(replace_all(name.substr(11), "_", ".")) : std::nullopt;
    const InstalledToolkit* right =
        promised ? installed_toolkit(survey.toolkits, *promised) : default_toolkit(survey.toolkits);
    const std::string repair = right != nullptr ? point_at(*right) : "remove the variable, or install that toolkit";
    if (named == nullptr)
        problems.push_back({"stale-variable", Severity::warning,
                            fmt::format("{} is {}, and there is no nvcc there", name, host.variable(name)), repair});
    else if (promised && named->version && named->version != promised)
        problems.push_back({"stale-variable", Severity::warning,
                            fmt::format("{} leads to CUDA {}", name, named->version->str()), repair});
    else if (!promised && on_path != nullptr && on_path->version && named->version &&
             named->version != on_path->version)
        problems.push_back({"toolkits-disagree", Severity::warning,
                            fmt::format("nvcc on PATH is CUDA {}, but {} leads to CUDA {}, so builds may mix the two",
                                        on_path->version->str(), name, named->version->str()),
                            fmt::format("for {}, {}; for {}, {}", on_path->version->str(), point_at(*on_path),
                                        named->version->str(), how_to_put_on_path(host, *named))});
}

} // namespace

void check_version_variable(const InstalledToolkit& toolkit, const Host& host, const Survey& survey,
                            Problems& problems) {
    const Version version = *toolkit.version;
    const std::string name = fmt::format("CUDA_PATH_V{}_{}", version.major, version.minor);
    const bool is_integrated = std::ranges::any_of(survey.visual_studio.instances, [&](const VisualStudio& studio) {
        return has_item(studio.cuda_integrations, version);
    });
    // Only NVIDIA's installer sets it. Whoever unpacked a toolkit elsewhere names its folder in the project.
    const bool has_installer = toolkit.is_found_by("registry") || toolkit.is_found_by("usual folder");
    if (is_integrated && has_installer && host.variable(name).empty())
        problems.push_back(
            {"variable-missing", Severity::warning,
             fmt::format("{} is not set, so MSBuild will say \"The CUDA Toolkit directory '' does not exist\"", name),
             how_to_set(host, name, toolkit.folder)});
}

void check_toolkit_choice(const Host& host, const Survey& survey, Problems& problems) {
    const InstalledToolkit* chosen = default_toolkit(survey.toolkits);
    if (chosen == nullptr) report_no_toolkit(survey, problems);
    for (const InstalledToolkit& toolkit : survey.toolkits)
        if (!toolkit.version)
            problems.push_back({"toolkit-broken",
                                &toolkit == &survey.toolkits.front() ? Severity::error : Severity::warning,
                                fmt::format("{} {}", host.native_spelling(toolkit.nvcc), toolkit.failure),
                                "install that toolkit again, or remove it"});
    if (chosen != nullptr && toolkit_found_by(survey, "PATH") == nullptr)
        problems.push_back({"nvcc-not-on-path", chosen->is_found_by("CUDACXX") ? Severity::note : Severity::warning,
                            fmt::format("CUDA {} is installed, but its nvcc is not on PATH", chosen->version->str()),
                            how_to_put_on_path(host, *chosen)});
    for (const auto& [name, value] : survey.variables) {
        // CUDACXX may also be a bare name, or carry options.
        const bool names_nvcc = name == "CUDACXX" && paths::is_absolute(value) && !contains(value, " -");
        if (!value.empty() && (names_nvcc || name.starts_with("CUDA_PATH") || name == "CUDA_HOME"))
            check_variable(host, survey, name, problems);
    }
}

} // namespace cudagen::doctor
