#include "linter/analysis/build/architecture_groups.h"
#include "linter/context.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::arch_misses_gpu {
namespace {

bool may_run_on(const Architectures& architectures, Architecture gpu) {
    return !architectures.is_complete() || !architectures.malformed.empty() ||
           std::ranges::any_of(architectures.entries,
                               [&](const ArchitectureEntry& entry) { return entry.code.runs_on(gpu); });
}

/// Code that the toolkit can build and the GPU can run: its own architecture, or else the newest before it.
std::optional<Architecture> architecture_for(Architecture gpu, const Toolkit* toolkit) {
    if (toolkit == nullptr) return gpu;
    std::optional<Architecture> best;
    for (const Architecture architecture : toolkit->architectures)
        if (architecture.suffix == 0 && architecture.number <= gpu.number) best = architecture;
    return best;
}

void report(RuleContext& context, const TargetSource& cuda, const WantedGpu& gpu) {
    const Architectures& architectures = cuda.options.architectures;
    const bool is_default = architectures.origin.is_default();
    // Files with a list of their own are often kernels that the program picks by GPU.
    const bool is_special = std::ranges::any_of(context.cuda_settings(), [&](const TargetSource& other) {
        return &other.target == &cuda.target && may_run_on(other.options.architectures, gpu.architecture);
    });
    Severity severity = is_default ? context.toolkit_error() : Severity::error;
    if (is_special) severity = Severity::warning;
    Finding& finding =
        context
            .report(severity, architectures.origin.span, gpu.architecture.str(),
                    fmt::format("{} gets no code that it can run: {} builds only {}", gpu.describe(),
                                is_default ? "the default of " + context.toolkit_name() : "this",
                                describe_architectures(architectures)))
            .causes("every launch will fail with cudaErrorNoKernelImageForDevice, silently unless it is checked");
    const auto wanted = architecture_for(gpu.architecture, context.toolkit());
    if (!wanted) {
        const auto range = toolkits_supporting(gpu.architecture.plain());
        if (range)
            finding.advise(fmt::format("{} cannot build for it; use CUDA {} or earlier", context.toolkit_name(),
                                       range->last.str()));
    } else if (!cuda.options.makes_object() && !cuda.options.intermediate_output.is("fatbin")) {
        finding.advise(
            fmt::format("build for architecture {} instead; this kind of output holds only one", wanted->str()));
    } else {
        finding.advise("add architecture " + wanted->str())
            .fix_by_adding(cuda.target, Intent::Subject::architectures, wanted->str(), architectures.origin);
    }
}

void check(RuleContext& context) {
    for (const WantedGpu& gpu : context.options.gpus)
        for (const TargetSource& cuda : context.cuda_settings())
            if (!cuda.options.architectures.entries.empty() &&
                !may_run_on(cuda.options.architectures, gpu.architecture))
                report(context, cuda, gpu);
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-misses-gpu",
    .code = "CG403",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A GPU named by --arch gets neither machine code nor PTX that it can run",
    .explanation = R"(
This is the kernel that "does nothing". The build succeeds, `cudaMalloc` and `cudaDeviceSynchronize` report
success, and only `cudaGetLastError` shows error 209, "no kernel image is available for execution on the device".

Machine code for X.y runs on X.y and later minor versions; PTX runs on its own and every later GPU. Visual
Studio's pairs and CMake's bare numbers carry PTX, while `-real` and `-gencode …,code=sm_75` do not. It is a
warning where other files of the target do cover the GPU.
)",
    .bad = R"(
args: --arch 75
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
args: --arch 75
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_75,sm_75;compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::arch_misses_gpu
