#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "toolkit/host_compilers.h"
#include "workflows/doctor/checks.h"

#include <fmt/core.h>

namespace cudagen::doctor {
namespace {

/// A bare name is looked up on PATH. A relative path or a symbolic one cannot be judged, and counts as present.
bool is_absent(const Host& host, const std::string& named) {
    if (trim(named).empty() || named.find_first_of("<$%") != std::string::npos) return false;
    if (named.find_first_of("/\\") == std::string::npos)
        return !host.is_windows() && host.find_on_path(split_words(named).front()).empty();
    if (!paths::is_absolute(named)) return false;
    const std::string path = paths::normalize(named);
    return host.files().kind(path) == FileKind::missing && !host.has_file(host.program_name(path));
}

std::string absence_of(std::string_view what, const std::string& named, const Origin& origin) {
    return fmt::format("{} names {} {}, which this machine does not have",
                       describe_place(origin.span, paths::parent(origin.span.file->path())), what, named);
}

void check_named_toolkit(const Configuration& configuration, const Host& host, const Survey& survey,
                         Problems& problems) {
    const InstalledToolkit* installed = default_toolkit(survey.toolkits);
    std::string help = "install that toolkit";
    if (installed != nullptr)
        help += fmt::format(", or remove the setting, so that the build takes CUDA {} in {}", installed->version->str(),
                            host.native_spelling(installed->folder));
    for (const Entry& path : configuration.toolkit.paths.entries) {
        if (!path.certain || !path.origin.is_written() || !is_absent(host, path.text)) continue;
        // A folder may be only a hint, past which the search goes on.
        const bool names_nvcc = iequals(paths::stem(path.text), "nvcc");
        add_once({"toolkit-path-missing", names_nvcc ? Severity::error : Severity::warning,
                  absence_of("the toolkit", path.text, path.origin), help},
                 problems);
    }
}

void check_named_compilers(const Target& target, const Host& host, Problems& problems) {
    const CompileOptions* last = nullptr;
    for (const Source& source : target.sources) {
        if (source.compiler != Compiler::nvcc || !source.certain || source.options.get() == last) continue;
        last = source.options.get();
        const Setting<std::string>& compiler = last->host_compiler;
        if (compiler.value && compiler.origin.is_written() && is_absent(host, *compiler.value))
            add_once({"host-compiler-missing", Severity::error,
                      absence_of("the host compiler", *compiler.value, compiler.origin),
                      "install that compiler, or remove the setting, so that nvcc takes its default"},
                     problems);
    }
}

void check_toolset(const Toolset& toolset, const ToolkitUse& use, const Host& host, const Survey& survey,
                   Problems& problems) {
    const auto [studio, compiler] = choose_msvc(survey.visual_studio.instances, use.version, toolset.name);
    const InstalledToolkit* toolkit = installed_toolkit(survey.toolkits, use.version);
    if (compiler == nullptr || compiler->toolset() != toolset.name)
        add_once({"toolset-missing", Severity::error,
                  fmt::format("the project needs the toolset {}, which is not installed (MSB8020)", toolset.name),
                  "add it in the Visual Studio Installer, or change it with 'cudagen retarget --toolset'"},
                 problems);
    else if (toolkit != nullptr && use.pinned) check_integration(*toolkit, *studio, *compiler, host, problems);
}

} // namespace

void check_projects(const Workspace& workspace, const Host& host, const Survey& survey, Problems& problems) {
    std::vector<const Configuration*> with_cuda;
    for (const auto& project : workspace.projects)
        for (const Configuration& configuration : project->configurations)
            if (configuration.uses_cuda) with_cuda.push_back(&configuration);
    for (const Configuration* configuration : with_cuda) {
        if (configuration->is_windows() != host.is_windows()) continue;
        check_named_toolkit(*configuration, host, survey, problems);
        for (const Target& target : configuration->targets)
            if (target.certain) check_named_compilers(target, host, problems);
    }
    for (const Configuration* configuration : with_cuda)
        if (const Toolset* toolset = find_toolset(configuration->toolset.value.value_or(""));
            toolset != nullptr && host.is_windows())
            check_toolset(*toolset, configuration->toolkit, host, survey, problems);
}

} // namespace cudagen::doctor
