#include "linter/analysis/binaries/remedies.h"
#include "linter/binary_context.h"

#include <fmt/core.h>

namespace cudagen::rules::binary_runs_from_ptx {
namespace {

void check(BinaryContext& context) {
    for (const binary::Artifact& artifact : context.artifacts)
        for (const WantedGpu& gpu : context.options.gpus) {
            const binary::Coverage coverage = coverage_of(artifact, gpu.architecture, context.options.driver);
            if (coverage.from_ptx.empty() || coverage.driver_too_old || coverage.needs_64_bits) continue;
            const std::string what = coverage.from_ptx.size() == coverage.parts()
                                         ? "it"
                                         : fmt::format("{} of its {} CUDA source files ({})", coverage.from_ptx.size(),
                                                       coverage.parts(), describe(coverage.from_ptx));
            context
                .report(Severity::note, place_of(coverage.from_ptx, artifact), gpu.architecture.str(),
                        fmt::format("{} runs {} after the driver has compiled its PTX (portable GPU code)",
                                    gpu_in_words(gpu), what))
                .causes("the first start is slower, and the driver must be as new as the toolkit")
                .advise("to avoid that, " + advice_to_build_for(gpu.architecture, artifact));
        }
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-runs-from-ptx",
    .code = "CG441",
    .severity = Severity::note,
    .summary = "A built file has no machine code for a GPU named by --arch, but PTX that serves",
    .explanation = R"(
`cudagen inspect` reports this. The driver compiles the PTX when the program starts and keeps the result in a cache,
so the first start is slower. A driver that is older than the toolkit cannot do it; `--driver` checks that.
)",
    .bad = R"(
args: app --arch 90
--- build.sh
nvcc -arch=sm_80 kernel.cu -o app
)",
    .good = R"(
args: app --arch 90
--- build.sh
nvcc -arch=sm_90 kernel.cu -o app
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_runs_from_ptx
