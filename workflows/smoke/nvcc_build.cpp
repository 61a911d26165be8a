#include "workflows/smoke/nvcc_build.h"

#include "machine/installed_tools.h"
#include "machine/visual_studio.h"
#include "model/nvcc_command.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"
#include "workflows/smoke/borrowed_options.h"
#include "workflows/smoke/project_build.h"

#include <fmt/core.h>

namespace cudagen::smoke {
namespace {

/// Machine code and PTX, as CMake's bare numbers and Visual Studio's pairs give.
void add_with_ptx(Architecture architecture, const Origin& origin, Architectures& architectures) {
    const Architecture compiled_as = architecture.number == 21 ? Architecture{20} : architecture;
    architectures.entries.push_back({GpuCode::machine_code_for(architecture), compiled_as, origin});
    architectures.entries.push_back({GpuCode::ptx_for(compiled_as), compiled_as, origin});
    architectures.origin = origin;
}

void add_for_gpu(const Gpu& gpu, Build& build) {
    const Toolkit* facts = find_toolkit(*build.toolkit.version);
    Architecture chosen = gpu.architecture;
    if (facts != nullptr && !facts->supports(chosen))
        for (const Architecture older : facts->architectures)
            if (older.suffix == 0 && older < gpu.architecture) chosen = older;
    if (chosen != gpu.architecture)
        add_unique(build.notes,
                   fmt::format("CUDA {} does not know {} ({}), so the test is built for {}", facts->version.str(),
                               gpu.name, gpu.architecture.capability(), chosen.str()));
    add_with_ptx(chosen, {}, build.architectures);
}

/// What the project's own toolkit builds and its stand-in cannot is no fault of the project.
void fit_to_other_toolkit(const Toolkit& own, const Toolkit& used, Build& build) {
    const Architecture oldest = used.architectures.front();
    std::vector<ArchitectureEntry> fitted;
    std::vector<std::string> changes;
    for (ArchitectureEntry entry : build.architectures.entries) {
        const auto builds = [&](const Toolkit& toolkit) {
            return toolkit.supports(entry.code) && toolkit.supports(entry.compiled_as);
        };
        if (builds(own) && !builds(used)) {
            const std::string name = entry.code.str();
            // The oldest PTX that there is runs on every GPU that this toolkit can serve, as the older one would.
            if (entry.code.ptx && entry.code.architecture < oldest) entry.code.architecture = oldest;
            entry.compiled_as = entry.code.architecture;
            if (entry.code.str() != name) changes.push_back(fmt::format("{} became {}", name, entry.code.str()));
            else if (!builds(used)) changes.push_back(name + " was left out");
            if (!builds(used)) continue;
        }
        fitted.push_back(entry);
    }
    build.architectures.entries = std::move(fitted);
    if (!changes.empty())
        build.notes.push_back(fmt::format("CUDA {} cannot build all of the project's architectures: {}",
                                          used.version.str(), join_in_words(changes)));
}

void take_from_subject(const Subject& subject, Build& build) {
    build.architectures = subject.source->options->architectures;
    const Architectures& taken = build.architectures;
    for (const MalformedArchitecture& entry : taken.malformed)
        build.notes.push_back(fmt::format("'{}' was left out: it {}", entry.text, entry.problem));
    if (!taken.open_because.empty())
        build.notes.push_back(
            fmt::format("the architectures depend on {}, so only the certain ones are built; -D or --arch settles that",
                        taken.open_because));
    std::erase_if(build.architectures.entries, [](const ArchitectureEntry& entry) { return !entry.certain; });
    const Toolkit* own = subject.configuration->toolkit.facts();
    const Toolkit& used = nearest_toolkit(*build.toolkit.version);
    if (own != nullptr && own != &used && !build.project_built) fit_to_other_toolkit(*own, used, build);
}

void use_msvc(const Host& host, Build& build, Invocation& nvcc) {
    const std::string toolset = build.subject ? build.subject->configuration->toolset.value.value_or("") : "";
    const auto studios = find_visual_studios(host).instances;
    const InstalledMsvc* msvc = choose_msvc(studios, *build.toolkit.version, toolset).compiler;
    if (msvc == nullptr && !host.find_on_path("cl").empty()) return;
    if (msvc == nullptr)
        throw Error("nvcc needs Microsoft's C++ compiler, and none was found; install Visual Studio or its Build Tools "
                    "with the workload 'Desktop development with C++'");
    if (!toolset.empty() && !istarts_with(toolset, msvc->toolset()))
        build.notes.push_back(fmt::format("toolset {} is not installed, so MSVC {} is used", toolset, msvc->version));
    show_msvc_to_nvcc(host, *msvc, nvcc);
}

void use_unix_compiler(const Host& host, const std::string& named, Build& build, Invocation& nvcc) {
    std::string compiler = named.empty() ? "" : installed_compiler_named(host, find_unix_compilers(host), named);
    if (!named.empty() && host.resolve_links(compiler) != host.resolve_links(named) &&
        (compiler.empty() || contains(named, "/")))
        build.notes.push_back(fmt::format("the host compiler {} is not one of those on PATH, so {} is used", named,
                                          compiler.empty() ? "nvcc's default" : compiler));
    if (named.empty() && build.subject) compiler = host_compiler_from_environment(host, *build.subject->project);
    if (!compiler.empty()) nvcc.arguments.insert(nvcc.arguments.end(), {"-ccbin", compiler});
}

std::string list_briefly(std::vector<std::string> options) {
    constexpr std::size_t most = 8;
    if (options.size() > most) {
        const std::size_t others = options.size() - most;
        options.resize(most);
        options.push_back(fmt::format("and {} more", others));
    }
    return join(options, " ");
}

} // namespace

void choose_architectures(const Options& options, const std::vector<Gpu>& gpus, Build& build) {
    Architectures& chosen = build.architectures;
    for (const WantedGpu& wanted : options.architectures)
        add_with_ptx(wanted.architecture, {.kind = Origin::Kind::command_line}, chosen);
    if (build.subject && options.architectures.empty()) take_from_subject(*build.subject, build);
    else if (build.subject) build.notes.emplace_back("--arch replaces the project's architectures");
    if (!chosen.entries.empty() || chosen.native) return;
    if (build.subject)
        build.notes.emplace_back("the project gives no architecture that can be used, so the test has its own");
    chosen = {};
    for (const Gpu& gpu : gpus)
        add_for_gpu(gpu, build);
    if (gpus.empty()) add_with_ptx(nearest_toolkit(*build.toolkit.version).default_architecture, {}, chosen);
}

void show_msvc_to_nvcc(const Host& host, const InstalledMsvc& msvc, Invocation& nvcc) {
    const std::string folder = host.native_spelling(paths::parent(msvc.compiler));
    nvcc.arguments.insert(nvcc.arguments.end(), {"-ccbin", folder});
    nvcc.variables["PATH"] = folder + ';' + host.variable("PATH");
    // Makes vcvars64.bat, which nvcc calls, take this compiler's headers and not the newest one's.
    nvcc.variables["VCToolsVersion"] = msvc.version;
}

std::string installed_compiler_named(const Host& host, const std::vector<InstalledTool>& installed,
                                     const std::string& named) {
    const std::string name = replace_all(paths::filename(named), "gcc", "g++");
    const std::string on_path = host.resolve_links(host.find_on_path(name));
    for (const InstalledTool& compiler : installed)
        if (host.resolve_links(compiler.path) == on_path) return compiler.path;
    return {};
}

Invocation plan_nvcc_build(const Host& host, const std::string& scratch, Build& build) {
    Invocation nvcc{build.toolkit.nvcc, architecture_arguments(build.architectures), scratch};
    // With the intermediate files in the scratch folder, an nvcc that is stopped leaves nothing behind.
    for (const char* name : {"TMPDIR", "TEMP", "TMP"})
        nvcc.variables[name] = host.native_spelling(scratch);
    if (*build.toolkit.version >= Version{11, 2} && nvcc.arguments.size() > 2)
        nvcc.arguments.emplace_back("--threads=0");

    BorrowedOptions borrowed;
    if (build.subject) borrowed = borrow_options(nvcc_command(*build.subject->source), host.is_windows());
    append_all(nvcc.arguments, borrowed.kept);
    if (host.is_windows() && !borrowed.host_compiler.empty())
        borrowed.left_out.push_back("-ccbin=" + borrowed.host_compiler);
    if (!borrowed.left_out.empty())
        build.notes.push_back("left out, as options for other files, programs or systems: " +
                              list_briefly(borrowed.left_out));
    if (build.subject && build.subject->configuration->bits == 32)
        build.notes.emplace_back("the configuration is 32-bit, and the test is built for 64 bits");

    if (host.is_windows()) use_msvc(host, build, nvcc);
    else use_unix_compiler(host, borrowed.host_compiler, build, nvcc);
    nvcc.arguments.insert(nvcc.arguments.end(),
                          {"-o", host.program_name(test_program_name), std::string(test_source_name)});
    return nvcc;
}

} // namespace cudagen::smoke
