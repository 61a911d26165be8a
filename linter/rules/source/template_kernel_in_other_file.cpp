#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"
#include "linter/analysis/source/template_libraries.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace cudagen::rules::template_kernel_in_other_file {
namespace {

using namespace source;

constexpr std::string_view option = "static-global-template-stub";

struct Launch {
    const Word* kernel = nullptr;
    Span where;
};

bool is_template_kernel(const Function& function) { return function.space == Space::kernel && function.is_template; }

/// The first launch of each kernel template that the unit only declares.
std::vector<Launch> launches_without_body(const Unit& unit) {
    std::vector<Launch> found;
    if (!unit.complete) return found;
    std::unordered_set<const Word*> seen;
    const auto lacks_body = [](const FunctionInUnit& kernel) {
        return is_template_kernel(*kernel.function) && !kernel->defined;
    };
    for_each_scope(unit, launches, [&](const Scope& scope) {
        for (const Call* launch : launches_of(scope)) {
            const auto kernels = unit.functions_named(launch->name);
            if (!kernels.empty() && std::ranges::all_of(kernels, lacks_body) && unit.is_emitted(scope.function) &&
                seen.insert(launch->name).second)
                found.push_back({launch->name, scope.function->span_of(*launch)});
        }
    });
    return found;
}

struct Holder {
    const Target* target = nullptr;
    const Source* source = nullptr;
    Span definition;
};

std::optional<Holder> holder_of(const Word* kernel, const Target& target) {
    for (const Dependency& member : link_members(target))
        for (const Source& source : member.target->sources)
            if (source.compiler == Compiler::nvcc && source.code)
                for (const FunctionInUnit& definition : source.code->definitions_of(kernel))
                    if (is_template_kernel(*definition.function))
                        return Holder{member.target, &source, definition->where};
    return std::nullopt;
}

void report_launch(RuleContext& context, const TargetSource& compiled, const Launch& launch, const Holder& holder) {
    const std::string flag = fmt::format("-{}=false", option);
    Finding& finding =
        context
            .report(compiled.target.is_linked() ? context.toolkit_error() : Severity::warning, launch.where,
                    launch.kernel->text,
                    fmt::format("the kernel template {} is instantiated in {}, and from CUDA 13.0 on other files "
                                "cannot launch it",
                                launch.kernel->text, paths::filename(holder.source->path)))
            .causes("nvcc will warn with #20280-D, and the link will fail with an undefined reference")
            .advise(fmt::format("move the template's body into its header, or pass {} to nvcc for both files", flag))
            .relate(holder.definition, "it is defined");
    // nvcc refuses the option before 12.8.
    if (context.configuration.toolkit.is_assumed() || holder.target != &compiled.target) return;
    finding.fix({.action = Intent::Action::append,
                 .subject = Intent::Subject::nvcc_arguments,
                 .value = flag,
                 .at = compiled.options.arguments.origin,
                 .target = &compiled.target});
}

void check(RuleContext& context) {
    if (context.configuration.toolkit.version < Version{13, 0}) return;
    for (const TargetSource& compiled : context.cuda_sources()) {
        if (!compiled.source.code || !compiled.options.relocatable.is(false) || !compiled.options.makes_object() ||
            nvcc_may_get(compiled, option))
            continue;
        for (const Launch& launch : compiled.source.code->analysis<launches_without_body>())
            if (const auto holder = holder_of(launch.kernel, compiled.target))
                report_launch(context, compiled, launch, *holder);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "template-kernel-in-other-file",
    .code = "CG763",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "A file launches a kernel template that another file instantiates",
    .explanation = R"(
From CUDA 13.0 on, nvcc keeps each instance of a `__global__` template private to the file that has its body. A launch
from another file gives warning #20280-D, and the link stops with "undefined reference" and "hidden symbol isn't
defined". The same code builds with CUDA 12.

The rule is silent with relocatable device code, and where `-static-global-template-stub` is given. The fix sets that
option to false. nvcc knows it only from 12.8 on, so there is no fix where the toolkit is only assumed.
)",
    .bad = R"cu(
--- App.vcxproj cuda=13.0 sources=kernel.cu,fill.cu
--- kernel.cu
template <class T> __global__ void fill(T* values);

cudaError_t fill_all(float* values) {
    fill<<<1, 32>>>(values);
    return cudaGetLastError();
}
--- fill.cu
template <class T> __global__ void fill(T* values) { values[threadIdx.x] = 1; }
template __global__ void fill(float* values);
)cu",
    .good = R"cu(
--- App.vcxproj cuda=13.0 sources=kernel.cu,fill.cu
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>-static-global-template-stub=false %(AdditionalOptions)</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
template <class T> __global__ void fill(T* values);

cudaError_t fill_all(float* values) {
    fill<<<1, 32>>>(values);
    return cudaGetLastError();
}
--- fill.cu
template <class T> __global__ void fill(T* values) { values[threadIdx.x] = 1; }
template __global__ void fill(float* values);
)cu",
    .check = check,
};

} // namespace cudagen::rules::template_kernel_in_other_file
