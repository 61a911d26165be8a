#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::runtime_library_mismatch {
namespace {

CRuntime runtime_of(const LinkedObject& object) { return object.options().c_runtime.value.value_or(CRuntime::none); }

bool is_dll_runtime(CRuntime runtime) { return runtime == CRuntime::md || runtime == CRuntime::mdd; }

/// C objects carry no record of their runtime, so the linker only warns of them.
bool is_c_file(const LinkedObject& object) {
    return !object.is_cuda() && paths::has_extension(object.source->path, ".c");
}

bool ignores_a_runtime(const Target& target) {
    return target.ignored_libraries.is_open() ||
           std::ranges::any_of(target.ignored_libraries.entries, [](const Entry& library) {
               return is_one_of_ignoring_case(paths::stem(library.text),
                                              {"*", "libcmt", "libcmtd", "msvcrt", "msvcrtd"});
           });
}

Intent use_runtime(const LinkedObject& object, CRuntime runtime) {
    return object.scoped({.subject = Intent::Subject::cuda_c_runtime,
                          .value = std::string(name_of(runtime)),
                          .at = object.options().c_runtime.origin});
}

void report_mismatch(RuleContext& context, const Target& target, const LinkedObject& odd, const LinkedObject& model) {
    const Origin& origin = odd.options().c_runtime.origin;
    const bool across_projects = odd.member.project != model.member.project;
    // Visual Studio 2008 does not compare runtimes, and links if no symbol happens to be defined twice.
    const bool may_link = !target.is_linked() || !context.conventions.linker_compares_runtimes ||
                          (across_projects && context.solution_coverage() == SolutionCoverage::left_out) ||
                          ignores_a_runtime(target) || is_c_file(odd) || is_c_file(model) ||
                          odd.options().overridden_c_runtime.is_not(CRuntime::none);
    // A default differs from one configuration to the next, while the finding stands for them all.
    const std::string message =
        origin.is_default() ? fmt::format("{} is left at its default C runtime, which is not that of {}",
                                          odd.file_name(), model.file_name())
                            : fmt::format("{} is compiled with /{}, {} with /{}", odd.file_name(),
                                          name_of(runtime_of(odd)), model.file_name(), name_of(runtime_of(model)));
    Finding& finding =
        context.report(may_link ? Severity::warning : Severity::error, origin.span, "", message)
            .relate(model.options().c_runtime.origin.span, fmt::format("/{} is set", name_of(runtime_of(model))))
            .causes(fmt::format("the link {} fail with LNK2038 or LNK2005", may_link ? "may" : "will"))
            .advise("compile everything in one link with the same C runtime");
    const Setting<CRuntime>& own_host = odd.member.target->c_runtime;
    if (!odd.is_cuda() || (odd.member.target != model.member.target && own_host.is_not(runtime_of(model)))) return;
    const bool can_inherit = !context.wording.inherit_c_runtime.empty() && origin.is_written() &&
                             context.configuration.toolkit.version.major >= 8 && own_host.is(runtime_of(model));
    finding.advise(can_inherit ? context.wording.inherit_c_runtime : "give nvcc the C runtime of the C++ files")
        .fix(use_runtime(odd, runtime_of(model)));
}

void check_two_switches(RuleContext& context, const LinkedObject& object) {
    const Setting<CRuntime>& lost = object.options().overridden_c_runtime;
    if (!object.is_cuda() || !lost.is_not(CRuntime::none)) return;
    context
        .report(Severity::warning, lost.origin.span, "overridden",
                fmt::format("/{} is passed for {}, but another runtime switch follows it", name_of(*lost.value),
                            object.file_name()))
        .relate(object.options().c_runtime.origin.span, fmt::format("/{} is set", name_of(runtime_of(object))))
        .causes("cl.exe takes the last one, with warning D9025")
        .advise("set the C runtime in one place");
}

void check_without_host_files(RuleContext& context, const Target& target, const LinkedObject& object) {
    const Origin& origin = object.options().c_runtime.origin;
    // CMake writes an empty value for C++ into projects that have no C++ file.
    const bool host_is_chosen =
        target.c_runtime.origin.is_written() && parse_c_runtime(trim(text_of(target.c_runtime.origin.span)));
    if (!origin.is_written() || !host_is_chosen || !target.c_runtime.is_not(runtime_of(object))) return;
    context
        .report(Severity::note, origin.span, "",
                fmt::format("{} is compiled with /{}, and C++ files would be with /{}", object.file_name(),
                            name_of(runtime_of(object)), name_of(*target.c_runtime.value)))
        .relate(target.c_runtime.origin.span, "the C++ runtime is set")
        .causes("the link will fail with LNK2038 once the project has a C++ file");
}

void check_mfc(RuleContext& context, const Target& target, const LinkedObject& model) {
    if (!target.mfc.is_not(CRuntime::none) || is_dll_runtime(*target.mfc.value) == is_dll_runtime(runtime_of(model)))
        return;
    const bool shared = target.mfc.is(CRuntime::md);
    context
        .report(Severity::error, model.options().c_runtime.origin.span, "mfc",
                fmt::format("{} is compiled with /{}, but MFC is linked {}", model.file_name(),
                            name_of(runtime_of(model)), shared ? "as a DLL" : "statically"))
        .relate(target.mfc.origin.span, "MFC is chosen")
        .causes("MFC's headers will stop the build with C1189")
        .advise(shared ? "use /MD or /MDd" : "use /MT or /MTd");
}

void check(RuleContext& context) {
    if (!context.configuration.is_windows()) return;
    for (const Target& target : context.configuration.targets) {
        std::vector<LinkedObject> objects = LinkInputs(target).objects;
        std::erase_if(objects, [&](const LinkedObject& object) {
            return runtime_of(object) == CRuntime::none || (!target.is_linked() && object.member.target != &target);
        });
        if (!target.certain || objects.empty()) continue;
        // The others are held against the target's own files, and among those against the project-wide C++ setting.
        const LinkedObject& model = *std::ranges::min_element(objects, {}, [&](const LinkedObject& object) {
            return std::tuple(object.member.target != &target, object.is_cuda(),
                              !target.c_runtime.is(runtime_of(object)), is_c_file(object));
        });
        bool agree = true;
        for (const LinkedObject& object : objects) {
            agree = agree && runtime_of(object) == runtime_of(model);
            // Where libraries chose a runtime and their user did not, the user's default is the one cause.
            const bool user_is_odd = object.member.target != model.member.target &&
                                     model.options().c_runtime.origin.is_default() &&
                                     object.options().c_runtime.origin.is_written();
            if (runtime_of(object) == runtime_of(model)) check_two_switches(context, object);
            else report_mismatch(context, target, user_is_odd ? model : object, user_is_odd ? object : model);
        }
        if (!model.is_cuda()) check_mfc(context, target, model);
        else if (agree) check_without_host_files(context, target, model);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "runtime-library-mismatch",
    .code = "CG201",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "Objects of one link use different C runtimes",
    .explanation = R"(
All objects of a program or DLL must agree on /MT, /MTd, /MD or /MDd. Otherwise the link fails with LNK2038,
"mismatch detected for 'RuntimeLibrary'", or before Visual Studio 2012 with LNK2005. For .cu files the setting is
`Runtime`, `-Xcompiler` or CMake's flags. CUDA 4.0 and the rules of Visual Studio 2008 do not inherit it.

The rule is silent where the runtime is inherited, and across a DLL boundary. It is a warning where the link
ignores one runtime's default library, where two switches meet on one command line, in a .vcproj, and between
projects in a configuration that the solution leaves out. It is a note where the link has no C++ file to clash with.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <Runtime>MT</Runtime>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <Runtime>InheritFromHost</Runtime>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::runtime_library_mismatch
