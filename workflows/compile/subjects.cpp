#include "workflows/compile/subjects.h"

#include "model/build_system.h"
#include "model/source_kind.h"
#include "model/text.h"
#include "support/files/paths.h"
#include "workflows/compile/command.h"
#include "workflows/compile/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::compile {
namespace {

/// nvcc may lie apart from its headers, as conda's and Debian's do, so it is asked where they are.
Compilers locate_headers(const Host& host, const InstalledToolkit& toolkit) {
    std::string folder = toolkit.folder + "/include";
    const std::string steps = host.run({toolkit.nvcc, {"--dryrun", "-E", "probe.cu"}}).output;
    constexpr std::string_view opening = "INCLUDES=\"-I";
    if (const std::size_t at = steps.find(opening); at != std::string::npos) {
        const std::string_view rest = std::string_view(steps).substr(at + opening.size());
        folder = paths::normalize(rest.substr(0, rest.find('"')));
    }
    return {toolkit, folder, host.files().kind(folder + "/cccl") == FileKind::missing ? folder : folder + "/cccl"};
}

class Planner {
public:
    Planner(const Options& options, const HostCompilers& host_compilers, Plan& plan)
        : options_(options), host_compilers_(host_compilers), plan_(plan) {}

    void add(const Project& project) {
        const auto is_native = [&](const Configuration& configuration) {
            return concerns_cuda(configuration) && configuration.bits != 32 &&
                   configuration.is_windows() == options_.host.is_windows();
        };
        const bool has_native = std::ranges::any_of(project.configurations, is_native);
        bool has_any = false;
        for (const Configuration& configuration : project.configurations) {
            if (has_native ? !is_native(configuration) : !concerns_cuda(configuration) || configuration.bits == 32)
                continue;
            has_any = true;
            add({&project, &configuration}, has_native);
        }
        if (!has_any && std::ranges::any_of(project.configurations, concerns_cuda))
            plan_.left_out.push_back({&project, nullptr, "it has no 64-bit configuration"});
    }

private:
    const Compilers& compilers_for(const ToolkitUse& use) {
        const auto& installed = options_.toolkits;
        const auto has_major = [&](const InstalledToolkit& one) {
            return one.version.value_or(Version{}).major == use.version.major;
        };
        auto chosen = std::ranges::find(installed, std::optional(use.version), &InstalledToolkit::version);
        if (chosen == installed.end()) chosen = std::ranges::find_if(installed, has_major);
        if (chosen == installed.end() || use.is_assumed()) chosen = installed.begin();
        for (const Compilers& known : plan_.compilers)
            if (known.toolkit.nvcc == chosen->nvcc) return known;
        return plan_.compilers.emplace_back(locate_headers(options_.host, *chosen));
    }

    void report_absent(const Subject& subject, const Origin& origin, const std::string& what,
                       std::string_view consequence, const std::string& help) {
        Finding finding = make_finding(subject, origin.span, what,
                                       fmt::format("the project asks for {}, which this machine does not have", what));
        finding.causes(consequence).advise(help);
        plan_.absent_tools.push_back({std::move(finding), "toolkit-not-available"});
    }

    void check_toolkit_is_there(const Subject& subject, Version installed) {
        const ToolkitUse& use = subject.configuration->toolkit;
        const Wording wording = subject.project->build_system->conventions(*subject.configuration).wording;
        const auto is_absent_nvcc = [&](const Entry& path) {
            return path.certain && paths::stem(path.text) == "nvcc" && host_compilers_.is_absent(path.text);
        };
        if (const auto path = std::ranges::find_if(use.paths.entries, is_absent_nvcc); path != use.paths.entries.end())
            report_absent(subject, path->origin, path->text, wording.missing_toolkit,
                          fmt::format("take the path out, or {}; nvcc is at {}", wording.use_toolkit_variable,
                                      subject.compilers->toolkit.nvcc));
        else if (use.pinned && use.version != installed)
            report_absent(subject, use.named.origin, "CUDA " + use.version.str(), wording.missing_toolkit,
                          fmt::format("install it, or run 'cudagen retarget --toolkit {}'", installed.str()));
    }

    /// False if the extension cannot be compiled here.
    bool use_installed_torch(Subject& subject, const TorchUse& wanted) {
        if (!plan_.torch_headers)
            if (const std::optional<InstalledTorch> torch = find_torch(options_.host))
                plan_.torch_headers =
                    std::make_unique<TorchHeaders>(TorchHeaders{*torch, find_python_headers(options_.host)});
        subject.torch_headers = plan_.torch_headers.get();
        const std::optional<Version> installed =
            plan_.torch_headers ? std::optional(plan_.torch_headers->torch.release()) : std::nullopt;
        if (installed == wanted.version) return true;
        plan_.left_out.push_back(
            {subject.project, nullptr,
             installed
                 ? fmt::format("it was read for torch {}, and torch {} is installed; --torch native uses that one",
                               wanted.version.str(), installed->str())
                 : "no torch is installed; activate the environment that has it"});
        return false;
    }

    void add(Subject subject, bool is_native) {
        if (const auto& torch = subject.configuration->torch; torch && !use_installed_torch(subject, *torch)) return;
        const ToolkitUse& use = subject.configuration->toolkit;
        subject.compilers = &compilers_for(use);
        const Version installed = subject.compilers->toolkit.version.value_or(Version{});
        if (is_native) check_toolkit_is_there(subject, installed);
        else
            subject.stand_in =
                options_.host.is_windows() ? "on Windows in the place of Linux" : "on Linux in the place of Windows";
        if (!use.is_assumed() && use.version.major != installed.major && use.pinned) {
            plan_.left_out.push_back(
                {subject.project, nullptr,
                 fmt::format("it is for CUDA {}, which is not installed; --toolkit {} compiles it with the one that is",
                             use.version.str(), installed.str())});
            return;
        }
        if (!use.is_assumed() && use.version != installed)
            subject.stand_in = fmt::format("with CUDA {} in the place of {}", installed.str(), use.version.str());
        for (const Target& target : subject.configuration->targets) {
            subject.target = &target;
            for (const Source& source : target.sources) {
                subject.source = &source;
                add_source(subject, is_native);
            }
        }
    }

    /// Empty if it can be compiled.
    static std::string obstacle(const Subject& subject) {
        const Source& source = *subject.source;
        if (source.compiler == Compiler::custom) return "a build step of the project compiles it";
        if (!source.certain || !subject.target->certain)
            return "whether it is built depends on a condition that is not known";
        if (!source.exists || !is_known(source.path)) return "the build generates it, or its path is not known";
        if (!*source.exists) return "it does not exist";
        return is_safe_path(source.path) ? "" : "nvcc would hand its path to a shell, which would act on it";
    }

    void add_source(const Subject& subject, bool is_native) {
        const Source& source = *subject.source;
        const bool is_code = source.compiler == Compiler::nvcc || is_compiled_file(source.path);
        if (source.compiler == Compiler::none || !is_code ||
            (options_.is_wanted && !options_.is_wanted(*subject.project, source)))
            return;
        if (std::string reason = obstacle(subject); !reason.empty()) {
            plan_.left_out.push_back({subject.project, &source, std::move(reason)});
            return;
        }
        const Setting<std::string>& named = source.options->host_compiler;
        if (is_native && host_compilers_.is_absent(named.value.value_or("")))
            report_absent(subject, named.origin, named.value.value_or(""),
                          "the build will stop with \"No such file or directory\"",
                          "install that compiler, or take the setting out so that the default one is used");
        plan_.subjects.push_back(subject);
    }

    const Options& options_;
    const HostCompilers& host_compilers_;
    Plan& plan_;
};

} // namespace

Plan plan_compilation(const Workspace& workspace, const Options& options, const HostCompilers& host_compilers) {
    Plan plan;
    Planner planner(options, host_compilers, plan);
    for (const auto& project : workspace.projects)
        if (project->requested) planner.add(*project);
    return plan;
}

} // namespace cudagen::compile
