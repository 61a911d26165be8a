#include "linter/context.h"
#include "toolkit/toolkits.h"

#include <algorithm>

namespace cudagen::rules::arch_no_ptx {
namespace {

void check(RuleContext& context) {
    for (const TargetSource& cuda : context.cuda_settings()) {
        const Architectures& architectures = cuda.options.architectures;
        if (!architectures.is_complete() || !architectures.malformed.empty() || architectures.entries.empty() ||
            !cuda.options.makes_object())
            continue;
        const auto serves_newer_gpus = [](const ArchitectureEntry& entry) {
            return entry.code.ptx && entry.code.architecture.suffix == 0;
        };
        const ArchitectureEntry& newest =
            *std::ranges::max_element(architectures.entries, {}, &ArchitectureEntry::compiled_as);
        // Code for an `a` or `f` target is tied to its GPUs on purpose.
        if (std::ranges::any_of(architectures.entries, serves_newer_gpus) || newest.code.architecture.suffix != 0 ||
            newest.origin.is_default())
            continue;
        const std::string ptx = GpuCode::ptx_for(newest.compiled_as).str();
        Finding& finding = context
                               .report(Severity::note, architectures.origin.span, "",
                                       "no PTX is built, so nothing will run on a newer generation of GPUs")
                               .advise("add " + ptx);
        // The fix of arch-unsupported would take such an entry out again, without end.
        if (context.toolkit() != nullptr && !context.toolkit()->supports(newest.compiled_as)) continue;
        finding.fix_by_adding(cuda.target, Intent::Subject::architectures, ptx, newest.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-no-ptx",
    .code = "CG404",
    .severity = Severity::note,
    .fix = FixSafety::safe,
    .summary = "Nothing would run on a newer GPU",
    .explanation = R"(
Machine code runs only within its own major generation. With PTX for the newest architecture as well, the driver
compiles for GPUs that came later. Without it their launches fail with `cudaErrorNoKernelImageForDevice`.

The rule is silent where the newest target is an `a` or `f` one, which is tied to its GPUs on purpose.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES 75-real 86-real)
project(App CUDA)
add_executable(app kernel.cu)
--- kernel.cu
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES 75-real 86)
project(App CUDA)
add_executable(app kernel.cu)
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::arch_no_ptx
