#include "formats/visual_studio/facts.h"
#include "linter/context.h"
#include "linter/rules/cmake/parts/parts.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_cuda_import {
namespace {

using msbuild::CudaImport;

bool is_cuda(const Source& source) { return source.compiler == Compiler::nvcc; }

bool calls_without_defining(const source::Unit& unit, const source::Word* name) {
    const auto certainly_calls = [&](const source::FunctionInUnit& caller) {
        return caller.certain && std::ranges::any_of(caller->calls, [&](const source::Call& call) {
                   return call.certain && call.name == name;
               });
    };
    return std::ranges::any_of(unit.callers_of(name), certainly_calls) && unit.definitions_of(name).empty();
}

/// Whether the C++ files are seen to make a program or DLL of their own, as in a variant built without the GPU.
bool does_without_cuda_files(const Target& target) {
    std::vector<const source::Unit*> host_units;
    for (const Source& source : target.sources)
        if (source.compiler == Compiler::host && source.code) host_units.push_back(source.code.get());
    const auto defines_code = [](const source::Unit* unit) {
        return std::ranges::any_of(unit->files.front().outline->functions, &source::Function::defined);
    };
    if (!target.is_linked() || std::ranges::none_of(host_units, defines_code)) return false;
    const auto is_needed = [&](const source::Function& function) {
        const auto needs_it = [&](const source::Unit* unit) { return calls_without_defining(*unit, function.name); };
        return function.defined && (function.name->text == "main" || std::ranges::any_of(host_units, needs_it));
    };
    return std::ranges::none_of(target.sources, [&](const Source& source) {
        return is_cuda(source) && source.code &&
               std::ranges::any_of(source.code->files.front().outline->functions, is_needed);
    });
}

bool check_versions(RuleContext& context, const msbuild::Facts& facts) {
    const CudaImport* empty = first_where(
        facts.cuda_imports, [](const CudaImport& import) { return import.lacks_version && import.certain; });
    if (empty == nullptr) return true;
    context
        .report(Severity::error, empty->origin.span, "version",
                "the CUDA version in this import is empty at this point")
        .causes("the project will fail to load, with MSB4019")
        .advise("set the property that holds the version above the import, in every configuration");
    return false;
}

void check(RuleContext& context) {
    check_cmake_toolkit_package(context);
    const msbuild::Facts* facts = msbuild::facts_of(context.configuration);
    if (facts == nullptr || facts->has_unknown_import || !check_versions(context, *facts)) return;
    const Target& target = context.configuration.targets.front();
    const Source* first = first_where(target.sources, is_cuda);
    const CudaImport* props = facts->find_import(CudaImport::Part::props);
    const CudaImport* targets = facts->find_import(CudaImport::Part::targets);
    if (first == nullptr || !facts->has_certain_cuda_items || (props != nullptr && targets != nullptr)) return;

    const CudaImport* present = props ? props : targets;
    const bool is_harmless = present == nullptr && does_without_cuda_files(target);
    const std::string_view lacking = present == nullptr ? ".props and .targets are"
                                     : props            ? ".targets is"
                                                        : ".props is";
    const std::string version =
        context.configuration.toolkit.named.value.value_or(context.configuration.toolkit.version).str();
    Finding& finding =
        context
            .report(is_harmless ? Severity::note : Severity::error, present ? present->origin.span : first->origin.span,
                    "",
                    fmt::format("{} is a CudaCompile item, but the CUDA {} not imported", paths::filename(first->path),
                                lacking))
            .causes(is_harmless ? "the CUDA files are not compiled, and nothing in the project calls them"
                    : targets   ? "the build will stop: the CUDA Toolkit directory '' does not exist"
                                : "the CUDA files are never compiled, so the link will fail with LNK2019")
            .advise(is_harmless ? "remove the items, or tick CUDA under Build Customizations"
                                : fmt::format("tick CUDA {} under Build Dependencies, Build Customizations", version));
    if (!is_harmless)
        finding.fix({.subject = Intent::Subject::cuda_support, .value = version, .target = &target},
                    context.configuration.toolkit.is_assumed() ? FixSafety::unsafe : FixSafety::safe);
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-cuda-import",
    .code = "CG501",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A project uses NVIDIA's build rules or CMake's CUDA:: targets, but does not import them",
    .explanation = R"(
MSBuild knows nothing of `CudaCompile` until the project imports `CUDA X.Y.props` and `CUDA X.Y.targets`. Without
the .targets it skips the files silently, and the link fails with LNK2019. Without the .props it stops with "The
CUDA Toolkit directory '' does not exist". If the version comes from a property that is still empty at the import,
the project fails to load with MSB4019.

In CMake, targets such as `CUDA::cublas` come from `find_package(CUDAToolkit)`, for its folder and those below.
Enabling the language does not declare them, and CMake stops with "links to CUDA::cublas but the target was not
found".

The rule is silent where another import is missing or unknown, or another package may find the toolkit. It is a note
where nothing in the project calls the files, as in a variant that is built without the GPU. The fix of a .vcxproj
is unsafe if the toolkit's version is only assumed.
)",
    .bad = R"xml(
--- App.vcxproj cuda=none
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props" />
)xml",
    .good = R"xml(
--- App.vcxproj cuda=none
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props" />
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.targets" />
)xml",
    .check = check,
};

} // namespace cudagen::rules::missing_cuda_import
