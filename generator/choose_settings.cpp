#include "generator/choose_settings.h"

#include "generator/choose_architectures.h"
#include "generator/choose_visual_studio.h"
#include "generator/request.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/torch_builds.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::generator {
namespace {

constexpr Version oldest_for_cmake{7, 0};
constexpr Version first_with_relocatable_code{5, 0};

std::string standard_name(int standard) { return fmt::format("C++{:02}", standard); }

Version first_toolkit_with_standard(int standard) {
    return std::ranges::find_if(toolkits(), [&](const Toolkit& toolkit) { return toolkit.max_standard >= standard; })
        ->version;
}

void require_toolkit(Version toolkit, Version oldest, std::string_view who, std::string_view otherwise = {}) {
    if (toolkit < oldest)
        throw Error(fmt::format("{} needs CUDA {} or later, not {}; use --toolkit {}{}", who, oldest.str(),
                                toolkit.str(), oldest.str(), otherwise));
}

void choose_build_systems(const Request& request, BuildSettings& settings, Explanation& explanation) {
    settings.with_make = request.build_systems == BuildSystems::make;
    settings.with_visual_studio = !settings.with_make && request.build_systems != BuildSystems::cmake;
    settings.with_cmake = !settings.with_make && request.build_systems != BuildSystems::visual_studio;
    if (request.build_systems == BuildSystems::cmake)
        require_toolkit(settings.toolkit, oldest_for_cmake, "CMake's CUDA language", " or --build-system vs");
    if (settings.with_cmake && settings.toolkit < oldest_for_cmake) {
        settings.with_cmake = false;
        explanation.notes.push_back(fmt::format(
            "There are no CMake files, since CMake's CUDA language needs CUDA {} or later.", oldest_for_cmake.str()));
    }
}

/// The newest standard that a toolset has a switch for. Before 2017 there is none, and the code has to do with C++11.
int newest_standard_of(const Toolset& toolset) {
    if (toolset.year >= 2026) return 23;
    if (toolset.year >= 2019) return 20;
    if (toolset.year >= 2017) return 17;
    return toolset.year >= 2013 ? 11 : 3;
}

int oldest_standard_for(const Needs& needs, Version toolkit) {
    if (!needs.thrust || toolkit.major < 11) return needs.standard;
    return std::max(needs.standard, toolkit.major >= 13 ? 17 : 14);
}

void choose_standard(const Request& request, const Needs& needs, BuildSettings& settings, Explanation& explanation) {
    constexpr int usual = 17;
    const Toolset& toolset = *settings.visual_studio.toolset;
    const int toolset_limit = settings.with_visual_studio ? newest_standard_of(toolset) : 23;
    const int oldest = oldest_standard_for(needs, settings.toolkit);
    settings.standard =
        request.standard.value_or(std::max(oldest, std::min({usual, settings.facts().max_standard, toolset_limit})));
    const std::string name = standard_name(settings.standard);
    constexpr std::array standards{3, 11, 14, 17, 20, 23};
    if (!has_item(standards, settings.standard))
        throw Error(fmt::format("{} is no standard that nvcc knows; use --std 03, 11, 14, 17, 20 or 23", name));
    if (settings.standard < oldest)
        throw Error(fmt::format("{} needs {} or later with CUDA {}; use --std {}", needs.who, standard_name(oldest),
                                settings.toolkit.str(), oldest));
    require_toolkit(settings.toolkit, first_toolkit_with_standard(settings.standard), name,
                    request.standard ? fmt::format(" or --std {:02}", settings.facts().max_standard) : "");
    if (settings.standard > toolset_limit)
        throw Error(fmt::format("toolset {} cannot compile {}; use a newer --toolset{}", toolset.name, name,
                                toolset_limit >= oldest ? fmt::format(" or --std {:02}", toolset_limit) : ""));
    const std::string_view reason = request.standard             ? "as asked"
                                    : settings.standard >= usual ? "the default"
                                                                 : "the newest that these compilers have";
    explanation.choices.push_back({"Language", name, std::string(reason)});
}

void choose_runtimes(const Request& request, BuildSettings& settings, Explanation& explanation) {
    const Version first_static = find_cuda_library("cudart_static")->since;
    settings.static_c_runtime = request.static_c_runtime;
    settings.static_cuda_runtime = request.static_cuda_runtime.value_or(settings.toolkit >= first_static);
    if (settings.static_cuda_runtime)
        require_toolkit(settings.toolkit, first_static, "the static CUDA runtime", " or --cudart shared");
    const std::string_view reason = request.static_cuda_runtime    ? "as asked"
                                    : settings.static_cuda_runtime ? "so that the program needs only the driver"
                                                                   : "this toolkit has no static one";
    explanation.choices.push_back(
        {"CUDA runtime", settings.static_cuda_runtime ? "static" : "shared", std::string(reason)});
}

/// PyTorch chooses the standard, the runtimes and the host compiler.
void choose_for_torch(const Request& request, const Needs& needs, BuildSettings& settings) {
    if (request.build_systems != BuildSystems::both || request.visual_studio_year || !request.toolset.empty() ||
        request.standard || request.static_c_runtime || request.static_cuda_runtime || request.relocatable ||
        request.verbose_ptxas || !request.libraries.empty())
        throw Error(fmt::format("{} is built by PyTorch, so of the build options it takes only --toolkit and --arch",
                                needs.who));
    for (const BuiltArchitecture& built : settings.architectures)
        if (find_torch_architecture(built.for_torch()) == nullptr)
            throw Error(
                fmt::format("PyTorch cannot build for capability {}; name another with --arch", built.for_torch()));
    settings.with_torch = true;
    settings.with_visual_studio = settings.with_cmake = false;
}

BuildSettings settings_for(Version toolkit, const Request& request, const Needs& needs,
                           const Surroundings& surroundings, Explanation& explanation) {
    BuildSettings settings{
        .toolkit = toolkit, .relocatable = request.relocatable, .verbose_ptxas = request.verbose_ptxas};
    require_toolkit(toolkit, needs.toolkit, needs.who);
    Needs lowest = needs;
    if (request.relocatable || needs.relocatable) {
        require_toolkit(toolkit, first_with_relocatable_code, "relocatable device code");
        if (lowest.architecture.number < 20) lowest = {.who = "relocatable device code", .architecture = {20}};
    }
    choose_build_systems(request, settings, explanation);
    settings.architectures = choose_architectures(request.gpus, toolkit, lowest, surroundings.gpus, explanation);
    if (needs.torch) choose_for_torch(request, needs, settings);
    Explanation unused;
    settings.visual_studio = choose_visual_studio(request, toolkit, surroundings.compilers,
                                                  settings.with_visual_studio ? explanation : unused);
    if (needs.torch) return settings;
    choose_standard(request, needs, settings, explanation);
    choose_runtimes(request, settings, explanation);
    settings.libraries = choose_libraries(request.libraries, toolkit);
    return settings;
}

} // namespace

std::vector<std::string> choose_libraries(const std::vector<std::string>& wanted, Version toolkit) {
    const std::vector<std::string> offered{"cublas", "cufft", "curand", "cusparse", "cusolver", "nvrtc", "driver"};
    std::vector<std::string> libraries;
    const std::string list = join(wanted, ",");
    for (const std::string_view spelled : split_words(list, ", ")) {
        const std::string name =
            is_one_of_ignoring_case(spelled, {"cuda", "cuda_driver"}) ? "driver" : to_lower(spelled);
        if (!has_item(offered, name))
            throw Error(fmt::format("--libs does not know '{}'; it takes {}", spelled, join_in_words(offered)));
        const CudaLibrary& library = *find_cuda_library(name == "driver" ? "cuda" : name);
        require_toolkit(toolkit, library.since, name);
        add_unique(libraries, library.name);
        // What NVRTC compiles can only be loaded through the driver API.
        if (name == "nvrtc") add_unique(libraries, "cuda");
    }
    return libraries;
}

BuildSettings choose_settings(const Request& request, const Needs& needs, const Surroundings& surroundings,
                              Explanation& explanation) {
    std::vector<Version> candidates = surroundings.toolkits;
    if (request.toolkit) candidates = {*request.toolkit};
    if (candidates.empty())
        for (auto toolkit = toolkits().rbegin(); toolkit != toolkits().rend(); ++toolkit)
            candidates.push_back(toolkit->version);

    std::string first_refusal;
    for (const Version toolkit : candidates) {
        std::string reason = first_refusal.empty() ? "the installed one" : "the installed one that fits the options";
        if (surroundings.toolkits.empty())
            reason = first_refusal.empty() ? "none is installed, so the newest"
                                           : "none is installed, so the newest that fits the options";
        explanation = {.choices = {{"CUDA toolkit", toolkit.str(), request.toolkit ? "as asked" : reason}}};
        try {
            return settings_for(toolkit, request, needs, surroundings, explanation);
        } catch (const Error& refusal) {
            if (first_refusal.empty()) first_refusal = refusal.what();
        }
    }
    throw Error(first_refusal);
}

} // namespace cudagen::generator
