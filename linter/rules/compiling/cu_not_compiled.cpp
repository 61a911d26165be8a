#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/program.h"
#include "linter/context.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::cu_not_compiled {
namespace {

using namespace source;

bool is_included(const Target& target, const Source& source) {
    return std::ranges::any_of(target.sources, [&](const Source& other) {
        return &other != &source && other.code && other.compiler != Compiler::none &&
               std::ranges::any_of(other.code->files, [&](const IncludedFile& included) {
                   return included.outline->file->path() == source.path;
               });
    });
}

/// A call, from code that is built, of a function that only this file defines.
std::optional<std::pair<const Word*, Span>> unresolved_call(const Program& program, const Unit& unit) {
    for (const Function& function : unit.files.front().outline->functions) {
        if (!function.defined || !function.certain || function.is_local || function.is_member ||
            function.has_unknown_specifier || !program.definitions_of(function.name).empty())
            continue;
        for (const FunctionInUnit& caller : program.callers_of(function.name)) {
            const Call* call = first_where(caller->calls, [&](const Call& candidate) {
                return candidate.certain && candidate.is(function.name->text);
            });
            if (call != nullptr && !caller.unit->functions_named(function.name).empty() &&
                caller.unit->is_emitted(caller))
                return std::pair(function.name, caller->span_of(*call));
        }
    }
    return std::nullopt;
}

bool needs_nvcc(const Unit& unit) {
    return std::ranges::any_of(unit.files.front().outline->functions, [](const Function& function) {
        return function.certain &&
               (function.runs_on_device() || function.index_variable || function.first_launch() != nullptr);
    });
}

Finding& report(RuleContext& context, Severity severity, const Target& target, const Source& source,
                std::string_view fault) {
    const std::string name(paths::filename(source.path));
    Finding& finding = context.report(severity, source.origin.span, name, fmt::format("{} {}", name, fault));
    if (source.excluded) return finding.advise("build the file in this configuration too, or leave out the call");
    return finding.advise(context.wording.compile_with_nvcc)
        .fix_by_setting(target, Intent::Subject::compiler, "nvcc", source.origin, &source);
}

void check_host_compiled(RuleContext& context, const Target& target, const Source& source) {
    const bool fails = source.code && needs_nvcc(*source.code);
    // Some projects build their .cu files both ways.
    const bool is_deliberate = context.conventions.host_compiled_cu_is_deliberate || !target.compiles_cuda();
    if (fails || !is_deliberate)
        report(context, Severity::error, target, source, "goes to the C++ compiler, not to nvcc")
            .causes(fails ? "the C++ compiler will stop at the first CUDA construct"
                          : "nothing in it is compiled for the GPU");
}

void report_language_off(RuleContext& context, const Target& target, const Source& source) {
    const std::string name(paths::filename(source.path));
    context
        .report(Severity::error, source.origin.span, name,
                fmt::format("{} is skipped, since the CUDA language is not enabled", name))
        .causes("the link will fail with undefined references, or CMake cannot determine the link language")
        .advise(context.wording.enable_cuda)
        .fix_by_adding(target, Intent::Subject::cuda_support, context.configuration.toolkit.version.str());
}

void check_target(RuleContext& context, const Target& target) {
    std::optional<Program> program;
    for (const Source& source : target.sources) {
        if (!source.certain || !paths::has_extension(source.path, ".cu")) continue;
        if (source.compiler == Compiler::host) check_host_compiled(context, target, source);
        if (source.compiler != Compiler::none || is_included(target, source)) continue;
        if (context.conventions.skips_cu_files && !source.excluded) {
            report_language_off(context, target, source);
            return;
        }
        if (!program) program.emplace(target);
        const auto call =
            source.code && program->is_complete() ? unresolved_call(*program, *source.code) : std::nullopt;
        if (!call) continue;
        // Another library may define the function, where this link is not the last or a custom step adds objects.
        const bool is_sure = target.is_linked() && !has_item(target.sources, Compiler::custom, &Source::compiler);
        report(context, is_sure ? Severity::error : Severity::warning, target, source,
               fmt::format("is not built, but defines {}, which is called", call->first->text))
            .causes(undefined_symbol_failure(context.configuration, "LNK2019"))
            .relate(call->second, "it is called");
    }
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets)
        if (target.certain && target.kind != TargetKind::utility && target.kind != TargetKind::interface_library)
            check_target(context, target);
}

} // namespace

extern constinit const Rule rule{
    .name = "cu-not-compiled",
    .code = "CG601",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A .cu file is in the project, but nvcc does not compile it",
    .explanation = R"(
Visual Studio adds a .cu as an item that takes no part in the build, and CMake skips it without a word unless the
CUDA language is enabled. The link then fails with LNK2019 or "undefined reference" for its functions. As a
`ClCompile` item it goes to cl.exe, which stops at the first kernel with C2065 or C2059.

A .cu file that no build file names is reported too, if it defines a function that a program calls and that nothing
else in its link can supply. Adding it to the program is an unsafe fix.

The rule is silent for a file that another includes, that a custom step builds, or whose functions nothing calls,
such as one that NVRTC loads at run time.
)",
    .bad = R"cu(
--- App.vcxproj sources=main.cpp
<ItemGroup>
  <None Include="kernel.cu" />
</ItemGroup>
--- main.cpp
int run();
int main() { return run(); }
--- kernel.cu
int run() { return cudaDeviceSynchronize(); }
)cu",
    .good = R"cu(
--- App.vcxproj sources=main.cpp
<ItemGroup>
  <CudaCompile Include="kernel.cu" />
</ItemGroup>
--- main.cpp
int run();
int main() { return run(); }
--- kernel.cu
int run() { return cudaDeviceSynchronize(); }
)cu",
    .check = check,
};

} // namespace cudagen::rules::cu_not_compiled
