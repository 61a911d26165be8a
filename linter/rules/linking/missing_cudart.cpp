#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_cudart {
namespace {

Span first_runtime_call(const source::Unit& unit) {
    Span first;
    unit.for_each_toolkit_call(
        [&](const source::Word& name) { return !first && name.role == source::Role::runtime_function; },
        [&](const source::Function& function, const source::Call& call) { first = function.span_of(call); });
    return first;
}

/// A certain one; a null span if there is none.
Span runtime_call_in(const LinkedObject& object) {
    return object.source->code ? object.source->code->analysis<first_runtime_call>() : Span{};
}

/// The first object that needs the runtime. CUDA objects come first, since every one of them does.
const LinkedObject* runtime_user(const LinkInputs& inputs) {
    if (const LinkedObject* cuda = first_where(inputs.objects, &LinkedObject::is_cuda)) return cuda;
    return first_where(inputs.objects, [](const auto& object) { return static_cast<bool>(runtime_call_in(object)); });
}

bool may_link_runtime(const LinkInputs& inputs) {
    // What the .props of 10.1 and 10.2 add is not known, and is weighed in the severity instead.
    return std::ranges::any_of(inputs.libraries, [](const LinkedLibrary& library) {
        return is_cuda_runtime(library.name) &&
               (library.entry->certain || library.entry->origin.kind != Origin::Kind::toolkit_default);
    });
}

/// The runtime that the project's other configurations name, or else the best that the toolkit has.
std::string runtime_to_add(const RuleContext& context, const LinkedObject& user, Version toolkit) {
    for (const Configuration& other : context.project.configurations)
        for (const Target& target : other.targets)
            for (const Entry& library : target.libraries.entries)
                if (library.origin.is_written() &&
                    is_one_of_ignoring_case(library_name(library.text), {"cudart", "cudart_static"}))
                    return to_lower(library_name(library.text));
    const bool has_static = find_cuda_library("cudart_static")->is_in(toolkit);
    return has_static && !user.options().cuda_runtime.is(CudaRuntime::shared_library) ? "cudart_static" : "cudart";
}

void report(RuleContext& context, const Target& target, const LinkInputs& inputs, const LinkedObject& user) {
    const bool is_own = user.member.target == &target;
    const ToolkitUse& toolkit = (is_own ? context.configuration : *user.member.configuration).toolkit;
    const bool props_may_add_it =
        context.conventions.has_default_runtime && toolkit.version.major == 10 && toolkit.version.minor > 0;
    // The linker takes from a static library only what is used.
    const auto is_used_cuda = [&](const LinkedObject& object) {
        return object.is_cuda() && (!context.conventions.shares_static_libraries || object.is_pulled_into(target));
    };
    const bool may_be_unused = !is_own && std::ranges::none_of(inputs.objects, is_used_cuda);
    // A file that is missing may hold the pragma.
    const bool lacks_files = std::ranges::any_of(target.sources, [](const Source& source) {
        return source.compiler != Compiler::none && !source.exists.value_or(true);
    });
    Span where =
        context.conventions.libraries_bring_folders || !toolkit.origin.span ? target.origin.span : toolkit.origin.span;
    if (!is_own) where = user.member.origin.span;
    if (target.libraries.origin.is_written()) where = target.libraries.origin.span;
    const std::string runtime = runtime_to_add(context, user, toolkit.version);
    Finding& finding =
        context
            .report(props_may_add_it || may_be_unused || lacks_files ? Severity::warning : Severity::error, where, "",
                    fmt::format("{} links no CUDA runtime, which {} needs", target.name, user.file_name()))
            .causes(undefined_symbol_failure(context.configuration, "LNK2019 or LNK2001"))
            .advise(context.wording.link_runtime, context.wording.library(runtime))
            .relate(user.is_cuda() ? Span{} : runtime_call_in(user), "the runtime is called")
            .fix_by_adding(target, Intent::Subject::libraries, runtime, target.libraries.origin);
    const List& folders = target.library_folders;
    if (!context.conventions.libraries_bring_folders && !folders.is_open() &&
        std::ranges::none_of(folders.entries, is_toolkit_folder))
        finding.fix_by_adding(target, Intent::Subject::library_folders, toolkit_library_folder(context.configuration),
                              folders.origin);
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets) {
        // A shared object on Linux may leave symbols for the program to supply.
        const bool is_dll = context.configuration.is_windows() && target.is_linked() && !contains(target.name, ".so");
        const bool resolves_all = is_dll || target.kind == TargetKind::executable;
        if (!target.certain || !resolves_all) continue;
        const LinkInputs inputs(target);
        const LinkedObject* user = runtime_user(inputs);
        if (user == nullptr || may_link_runtime(inputs)) continue;
        if (inputs.open_because.empty()) report(context, target, inputs, *user);
        else context.unchecked("the linked libraries", inputs.open_because);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-cudart",
    .code = "CG101",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A program or DLL needs the CUDA runtime and does not link it",
    .explanation = R"(
Every object that nvcc compiles calls the CUDA runtime, if only to register its kernels. Without cudart_static.lib
or cudart.lib the link fails with LNK2019 or LNK2001, "unresolved external symbol __cudaRegisterFatBinary".

Up to CUDA 10.0, NVIDIA's .props does not add the library. From 11.0 it does, but a list that leaves out
`%(AdditionalDependencies)` discards it again. For 10.1 and 10.2 this is a warning. CMake adds it only in a folder
that has the CUDA language, so a program above the folder that enables it gets none.

The rule is silent for static libraries, for files compiled only to PTX, cubin or fatbin, and where a property
sheet, a `#pragma comment(lib)`, a referenced library or CMake supplies the runtime.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalDependencies>kernel32.lib;user32.lib</AdditionalDependencies>
  </Link>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalDependencies>cudart_static.lib;kernel32.lib;user32.lib</AdditionalDependencies>
  </Link>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::missing_cudart
