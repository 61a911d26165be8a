#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/host_compilers.h"
#include "workflows/doctor/checks.h"
#include "workflows/logs/log_causes.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::doctor {
namespace {

bool has_host_compiler(const Host& host, const Survey& survey) {
    if (!host.is_windows()) return !survey.compilers.empty();
    return !host.find_on_path("cl").empty() ||
           std::ranges::any_of(survey.visual_studio.instances,
                               [](const auto& studio) { return !studio.compilers.empty(); });
}

Problem unix_compiler_too_new(const Toolkit& toolkit, const Survey& survey) {
    const InstalledTool* usable = nullptr;
    for (const InstalledTool& compiler : survey.compilers)
        if (compiler.family == "gcc" && compiler.version &&
            toolkit_accepts_compiler(toolkit, "gcc", *compiler.version) &&
            (usable == nullptr || usable->version < compiler.version))
            usable = &compiler;
    const std::string wanted = fmt::format("g++-{}", toolkit.max_gcc.major);
    const std::string path = usable != nullptr ? quote_for_shell(usable->path) : wanted;
    return {"compiler-too-new", Severity::error,
            fmt::format("CUDA {} refuses the default host compiler: it takes GCC up to {}", toolkit.version.str(),
                        toolkit.max_gcc.major),
            fmt::format("{}give nvcc -ccbin {}; for CMake: export CUDAHOSTCXX={}",
                        usable != nullptr ? "" : "install " + wanted + " and ", path, path)};
}

Problem explain_failed_trial(const InstalledToolkit& toolkit, const ProcessResult& trial, const Survey& survey) {
    const LogReading reading = read_log(trial.output);
    const LogCause* cause = reading.causes.empty() ? nullptr : &reading.causes.front();
    const Toolkit* facts = find_toolkit(*toolkit.version);
    if (cause != nullptr && facts != nullptr && contains(cause->line.text, "unsupported GNU"))
        return unix_compiler_too_new(*facts, survey);
    std::string reason = "it " + trial.describe_end();
    if (reading.other_error) reason = reading.other_error->text;
    if (cause != nullptr) reason = cause->line.text;
    const bool is_known = cause != nullptr && cause->signature->kind == LogSignature::Kind::cause &&
                          cause->signature->id != "toolkit-header-missing";
    return {"toolkit-cannot-compile", Severity::error,
            fmt::format("{} cannot compile an empty file: {}", toolkit.nvcc, reason),
            is_known ? cause->help
                     : "check NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, or install the whole toolkit again"};
}

void check_visual_studio_for(const InstalledToolkit& toolkit, const VisualStudio& studio, const Host& host,
                             Problems& problems) {
    const Version version = *toolkit.version;
    const auto works = [&](const InstalledMsvc& compiler) { return work_together(version, compiler); };
    const auto usable = std::ranges::find_if(studio.compilers, works);
    if (usable == studio.compilers.end()) return;
    if (usable != studio.compilers.begin())
        problems.push_back({"default-compiler-unsupported", Severity::warning,
                            fmt::format("CUDA {} does not work with MSVC {}, the default of {}", version.str(),
                                        studio.compilers.front().version, studio.name),
                            usable->toolset() == studio.compilers.front().toolset()
                                ? fmt::format("set VCToolsVersion to {} in the project", usable->version)
                                : fmt::format("give the project the toolset {}", usable->toolset())});
    check_integration(toolkit, studio, *usable, host, problems);
}

void check_msvc_for(const InstalledToolkit& toolkit, const Host& host, const Survey& survey, Problems& problems) {
    const Version version = *toolkit.version;
    const InstalledMsvc* best = choose_msvc(survey.visual_studio.instances, version, "").compiler;
    if (best != nullptr && !work_together(version, *best)) {
        const Toolkit& facts = nearest_toolkit(version);
        const bool too_old = best->msvc < facts.min_msvc;
        std::string help =
            fmt::format("add the toolset {} in the Visual Studio Installer", newest_toolset_for(facts).name);
        const auto works = [&](const Toolkit& other) { return work_together(other.version, *best); };
        if (const Toolkit* later = first_where(toolkits(), works); !too_old && later != nullptr)
            help += fmt::format(", or use CUDA {} or later", later->version.str());
        problems.push_back({too_old ? "compiler-too-old" : "compiler-too-new", Severity::error,
                            fmt::format("CUDA {} works with none of the compilers here; the newest is MSVC {}",
                                        version.str(), best->version),
                            help});
    }
    for (const VisualStudio& studio : survey.visual_studio.instances)
        check_visual_studio_for(toolkit, studio, host, problems);
    check_version_variable(toolkit, host, survey, problems);
}

/// The first CMake that has a generator for this Visual Studio.
Version first_cmake_for(const VisualStudio& studio) {
    if (studio.version.major >= 18) return {4, 2};
    return studio.version.major == 17 ? Version{3, 21} : Version{};
}

} // namespace

void check_integration(const InstalledToolkit& toolkit, const VisualStudio& studio, const InstalledMsvc& compiler,
                       const Host& host, Problems& problems) {
    if (has_item(compiler.cuda_integrations, *toolkit.version)) return;
    const bool has_own_folder = compiler.customizations_folder != studio.customizations_folder;
    add_once(
        {"integration-missing", Severity::warning,
         fmt::format("{} lacks NVIDIA's integration for CUDA {}{}, so its projects fail with MSB4019", studio.name,
                     toolkit.version->str(), has_own_folder ? fmt::format(" with {}", compiler.toolset()) : ""),
         fmt::format(R"({}as administrator: xcopy /i "{}" "{}")",
                     has_own_folder ? "" : "run the toolkit's installer again, or ",
                     host.native_spelling(toolkit.folder + "/extras/visual_studio_integration/MSBuildExtensions/*"),
                     host.native_spelling(compiler.customizations_folder))},
        problems);
}

void check_compilers(const Host& host, const Survey& survey, Problems& problems) {
    if (!has_host_compiler(host, survey))
        problems.push_back(
            {"no-host-compiler", Severity::error, "there is no C++ compiler for nvcc to work with",
             host.is_windows()
                 ? "install Visual Studio or its Build Tools, with the workload 'Desktop development with C++'"
                 : "install g++"});
    if (!survey.visual_studio.failure.empty())
        problems.push_back({"probe-failed", Severity::note,
                            fmt::format("vswhere {}, so only Visual Studio's usual folders were searched",
                                        survey.visual_studio.failure),
                            "open the Visual Studio Installer, which repairs itself"});
}

void check_compilers_for(const InstalledToolkit& toolkit, const Host& host, const Survey& survey, Problems& problems) {
    if (!has_host_compiler(host, survey)) return;
    if (host.is_windows()) check_msvc_for(toolkit, host, survey, problems);
    if (const ProcessResult* trial = value_at(survey.failed_trials, toolkit.nvcc))
        problems.push_back(explain_failed_trial(toolkit, *trial, survey));
}

void check_cmake(const Survey& survey, Problems& problems) {
    if (!survey.cmake) return;
    const std::optional<Version> version = survey.cmake->version;
    const auto& studios = survey.visual_studio.instances;
    if (!version)
        problems.push_back(
            {"probe-failed", Severity::warning, "cmake " + survey.cmake->failure, "install CMake again"});
    else if (*version < Version{3, 18})
        problems.push_back({"cmake-too-old", Severity::warning,
                            fmt::format("CMake {} does not know CUDA_ARCHITECTURES", version->str()),
                            "install CMake 3.18 or later"});
    else if (!studios.empty() && *version < first_cmake_for(studios.front()))
        problems.push_back({"cmake-too-old", Severity::warning,
                            fmt::format("CMake {} has no generator for {}", version->str(), studios.front().name),
                            fmt::format("install CMake {} or later", first_cmake_for(studios.front()).str())});
}

} // namespace cudagen::doctor
