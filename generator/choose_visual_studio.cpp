#include "generator/choose_visual_studio.h"

#include "generator/request.h"
#include "support/error.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace cudagen::generator {
namespace {

/// Visual Studio 2010 brought the .vcxproj format.
constexpr int first_year = 2010;

[[noreturn]] void refuse_unknown(std::string_view option, std::string_view value, bool is_too_old) {
    std::vector<std::string> known;
    for (const Toolset& toolset : toolsets())
        if (toolset.year >= first_year)
            known.push_back(option == "--vs" ? std::to_string(toolset.year) : std::string(toolset.name));
    throw Error(fmt::format("{} takes {}, not {}{}", option, join_in_words(known, "or"), value,
                            is_too_old ? "; projects from before 2010 are read and converted, but not generated" : ""));
}

VisualStudioSetup asked_for(const Request& request) {
    VisualStudioSetup asked;
    if (request.visual_studio_year) {
        asked.edition = toolset_of_year(*request.visual_studio_year);
        if (asked.edition == nullptr || asked.edition->year < first_year)
            refuse_unknown("--vs", std::to_string(*request.visual_studio_year), asked.edition != nullptr);
    }
    if (!request.toolset.empty()) {
        asked.toolset = find_toolset(request.toolset);
        if (asked.toolset == nullptr || !iequals(asked.toolset->name, request.toolset))
            refuse_unknown("--toolset", request.toolset, false);
        if (asked.toolset->year < first_year) refuse_unknown("--toolset", request.toolset, true);
    }
    if (asked.edition != nullptr && asked.toolset != nullptr && asked.edition->year < asked.toolset->year)
        throw Error(fmt::format("Visual Studio {} does not have toolset {}; use --vs {} or --toolset {}",
                                asked.edition->year, asked.toolset->name, asked.toolset->year, asked.edition->name));
    return asked;
}

[[noreturn]] void refuse_toolset(Version version, const Toolset& toolset, bool asked_by_year) {
    const Toolkit& toolkit = nearest_toolkit(version);
    const Toolset* nearest = nullptr;
    for (const Toolset& other : toolsets())
        if (other.year >= first_year && toolset_fit(toolkit, other) != Fit::no &&
            (nearest == nullptr || other.year < toolset.year))
            nearest = &other;
    std::string other_toolkit;
    for (const Toolkit& other : toolkits())
        if (toolset_fit(other, toolset) == Fit::yes && (other_toolkit.empty() || other.version < version))
            other_toolkit = other.version.str();
    throw Error(
        fmt::format("CUDA {} does not accept Visual Studio {} ({}); use {} or --toolkit {}", version.str(),
                    toolset.year, toolset.name,
                    asked_by_year ? fmt::format("--vs {}", nearest->year) : fmt::format("--toolset {}", nearest->name),
                    other_toolkit));
}

bool works_together(const Toolkit& toolkit, int msvc) {
    return toolkit_accepts_msvc(toolkit, msvc) && toolkit.version >= oldest_toolkit_for_stl(msvc);
}

/// The best installed compiler among those that the request leaves open; null if none can be made to work.
const InstalledCompiler* best_installed(const Toolkit& toolkit, const VisualStudioSetup& asked,
                                        const std::vector<InstalledCompiler>& installed) {
    const auto rank = [&](const InstalledCompiler& compiler) {
        return std::tuple(works_together(toolkit, compiler.msvc), compiler.msvc);
    };
    const InstalledCompiler* best = nullptr;
    for (const InstalledCompiler& compiler : installed) {
        const Toolset* toolset = toolset_of_msvc(compiler.msvc);
        const Toolset* edition = toolset_of_year(compiler.year);
        if (toolset == nullptr || edition == nullptr || toolset->year < first_year) continue;
        const bool wanted = (asked.toolset == nullptr || asked.toolset == toolset) &&
                            (asked.edition == nullptr || asked.edition == edition);
        if (wanted && toolset_fit(toolkit, *toolset) != Fit::no && (best == nullptr || rank(compiler) > rank(*best)))
            best = &compiler;
    }
    return best;
}

/// Names one compiler of a toolset whose later updates the toolkit refuses.
std::string pin_update(const Toolkit& toolkit, const Toolset& toolset, const InstalledCompiler* installed,
                       Explanation& explanation) {
    if (installed != nullptr && works_together(toolkit, installed->msvc) && !installed->tools_version.empty())
        return installed->tools_version;
    // The last updates before those limits that the Visual Studio Installer offers side by side.
    std::string_view version = toolset.year == 2017 ? "14.11.25503" : "14.39.33519";
    if (toolset.year == 2026) version = "14.51.36231";
    explanation.notes.push_back(fmt::format("CUDA {} refuses the later updates of {}, so the project asks for MSVC {}. "
                                            "Add it under Individual components in the Visual Studio Installer.",
                                            toolkit.version.str(), toolset.name, version.substr(0, 5)));
    return std::string(version);
}

} // namespace

VisualStudioSetup choose_visual_studio(const Request& request, Version version,
                                       const std::vector<InstalledCompiler>& installed, Explanation& explanation) {
    const Toolkit& toolkit = nearest_toolkit(version);
    VisualStudioSetup chosen = asked_for(request);
    std::string reason = chosen.edition != nullptr || chosen.toolset != nullptr ? "as asked" : "";
    const InstalledCompiler* compiler = best_installed(toolkit, chosen, installed);
    if (compiler != nullptr) {
        chosen = {toolset_of_year(compiler->year), toolset_of_msvc(compiler->msvc)};
        if (reason.empty()) reason = "installed, and the toolkit accepts it";
    }
    if (chosen.toolset == nullptr)
        chosen.toolset = chosen.edition != nullptr ? chosen.edition : &newest_toolset_for(toolkit);
    if (chosen.edition == nullptr) chosen.edition = chosen.toolset;
    if (reason.empty())
        reason = installed.empty() ? "the newest that the toolkit accepts"
                                   : "the toolkit accepts none that is installed, so the newest that it does";

    const Fit fit = toolset_fit(toolkit, *chosen.toolset);
    if (fit == Fit::no) refuse_toolset(version, *chosen.toolset, request.toolset.empty());
    // An update that is newer than the table may be installed, and would be the toolset's default.
    const bool has_refused_update = std::ranges::any_of(installed, [&](const InstalledCompiler& other) {
        return toolset_of_msvc(other.msvc) == chosen.toolset && other.msvc > chosen.toolset->max_msvc &&
               version.without_patch() == toolkit.version && !works_together(toolkit, other.msvc);
    });
    if (fit == Fit::depends_on_update || has_refused_update)
        chosen.tools_version = pin_update(toolkit, *chosen.toolset, compiler, explanation);
    if (toolset_fit(toolkit, *chosen.edition) == Fit::no)
        explanation.notes.push_back(
            fmt::format("The installer of CUDA {} does not know Visual Studio {}. If the project does not load, copy "
                        "the toolkit's extras\\visual_studio_integration\\MSBuildExtensions to the BuildCustomizations "
                        "folder that the error names.",
                        version.str(), chosen.edition->year));
    else if (chosen.toolset != chosen.edition && chosen.toolset->year >= 2017)
        explanation.notes.push_back(
            fmt::format("With toolset {}, Visual Studio looks for NVIDIA's files in MSBuild\\Microsoft\\VC\\v{}0\\"
                        "BuildCustomizations. If the project does not load, copy the toolkit's "
                        "extras\\visual_studio_integration\\MSBuildExtensions there.",
                        chosen.toolset->name, chosen.toolset->visual_studio));
    explanation.choices.push_back(
        {"Visual Studio", fmt::format("{}, toolset {}", chosen.edition->year, chosen.toolset->name), reason});
    return chosen;
}

} // namespace cudagen::generator
