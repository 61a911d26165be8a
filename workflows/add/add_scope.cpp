#include "workflows/add/add_scope.h"

#include "model/build_system.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cudagen {
namespace {

const Toolset* toolset_of(const Configuration& configuration) {
    return find_toolset(configuration.toolset.value.value_or(""));
}

Fit fit_of(const Configuration& configuration, const Toolkit& toolkit) {
    const Toolset* toolset = toolset_of(configuration);
    if (toolset == nullptr) return Fit::yes;
    if (const int msvc = configuration.msvc_version.value.value_or(0); msvc != 0)
        return toolkit_accepts_msvc(toolkit, msvc) && toolkit.version >= oldest_toolkit_for_stl(msvc) ? Fit::yes
                                                                                                      : Fit::no;
    return toolset_fit(toolkit, *toolset);
}

/// Why the toolkit cannot build this configuration; empty if it can.
std::string obstacle(const Configuration& configuration, Version version, const generator::Request& request) {
    const Toolkit& toolkit = nearest_toolkit(version);
    const std::string toolset = configuration.toolset.value.value_or("");
    if (configuration.bits == 0) return "CUDA builds only for x86 processors on Windows";
    if (configuration.bits == 32 && toolkit.win32 == Win32Support::none)
        return fmt::format("CUDA {} cannot build 32-bit programs", version.str());
    if (configuration.bits == 32 && toolkit.win32 == Win32Support::limited && !request.libraries.empty())
        return fmt::format("CUDA {} has no 32-bit libraries", version.str());
    if (icontains(toolset, "clang") || icontains(toolset, "llvm") || icontains(toolset, "intel"))
        return "nvcc needs Microsoft's compiler, not " + toolset;
    if (fit_of(configuration, toolkit) == Fit::no)
        return fmt::format("CUDA {} does not accept toolset {}, but {} does", version.str(), toolset,
                           newest_toolkit_for(toolset_of(configuration)).version.str());
    return {};
}

bool suits(Version version, const Project& project, const generator::Request& request) {
    const Toolkit& toolkit = nearest_toolkit(version);
    return std::ranges::all_of(request.gpus,
                               [&](const WantedGpu& gpu) { return toolkit.supports(gpu.architecture); }) &&
           std::ranges::any_of(project.configurations, [&](const Configuration& configuration) {
               return obstacle(configuration, version, request).empty();
           });
}

} // namespace

bool has_one_target(const Project& project) {
    return std::ranges::all_of(project.configurations, [&](const Configuration& configuration) {
        const auto& targets = configuration.targets;
        return targets.size() == 1 && targets[0].origin == project.configurations[0].targets[0].origin;
    });
}

const Target& choose_target(const Project& project, const std::string& name) {
    std::vector<const Target*> candidates;
    std::vector<std::string> names;
    for (const Configuration& configuration : project.configurations) {
        for (const Target& target : configuration.targets) {
            const bool compiles = target.is_linked() || target.kind == TargetKind::static_library ||
                                  target.kind == TargetKind::object_library || target.kind == TargetKind::unknown;
            if (!compiles || has_item(names, target.name)) continue;
            if (target.name == name) return target;
            candidates.push_back(&target);
            names.push_back(target.name);
        }
    }
    if (candidates.empty()) throw Error(project.path + " builds no program or library");
    if (!name.empty())
        throw Error(fmt::format("{} has no target '{}', only {}", project.path, name, join_in_words(names)));
    if (candidates.size() > 1 && !has_one_target(project)) {
        std::erase_if(candidates, [](const Target* target) { return target->kind != TargetKind::executable; });
        if (candidates.size() != 1)
            throw Error(
                fmt::format("{} has several targets; give --target with {}", project.path, join_in_words(names, "or")));
    }
    return *candidates.front();
}

Version choose_toolkit_for(const Project& project, const generator::Request& request,
                           const std::vector<Version>& installed, generator::Explanation& explanation) {
    const auto chosen = [&](Version version, std::string_view reason) {
        explanation.choices.push_back({"CUDA toolkit", version.str(), std::string(reason)});
        return version;
    };
    for (const Configuration& configuration : project.configurations) {
        const auto named = configuration.toolkit.named.value;
        if (!configuration.uses_cuda || !named || project.build_system->conventions(configuration).is_portable)
            continue;
        if (request.toolkit && request.toolkit != named)
            throw Error(fmt::format("{} uses CUDA {} already; move it with cudagen retarget --toolkit {}", project.path,
                                    named->str(), request.toolkit->str()));
        return chosen(*named, "the project uses it already");
    }
    if (request.toolkit) return chosen(*request.toolkit, "as asked");
    for (const Version version : installed)
        if (suits(version, project, request)) return chosen(version, "the installed one");
    for (auto toolkit = toolkits().rbegin(); toolkit != toolkits().rend(); ++toolkit)
        if (suits(toolkit->version, project, request))
            return chosen(toolkit->version, installed.empty() ? "none is installed, so the newest that fits"
                                                              : "no installed one fits, so the newest that does");
    return chosen(newest_toolkit().version, "the newest");
}

std::vector<std::string> configurations_for_cuda(const Project& project, Version toolkit,
                                                 const generator::Request& request,
                                                 generator::Explanation& explanation) {
    std::vector<std::string> able;
    std::map<std::string, std::vector<std::string>> unable;
    for (const Configuration& configuration : project.configurations) {
        const std::string reason = obstacle(configuration, toolkit, request);
        (reason.empty() ? able : unable[reason]).push_back(configuration.name);
        if (reason.empty() && fit_of(configuration, nearest_toolkit(toolkit)) == Fit::depends_on_update)
            add_unique(explanation.notes, fmt::format("CUDA {} accepts only the earlier updates of toolset {}.",
                                                      toolkit.str(), toolset_of(configuration)->name));
    }
    std::vector<std::string> reasons;
    for (const auto& [reason, names] : unable) {
        reasons.push_back(reason);
        explanation.notes.push_back(fmt::format("CUDA is left out of {}: {}.", join_in_words(names), reason));
    }
    if (able.empty())
        throw Error(fmt::format("no configuration of {} can build CUDA: {}", paths::filename(project.path),
                                join(reasons, "; ")));
    return able;
}

} // namespace cudagen
