#include "linter/analysis/binaries/remedies.h"
#include "linter/binary_context.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::binary_misses_gpu {
namespace {

using binary::Artifact;
using binary::Coverage;
using binary::Part;

std::string_view failure_of(const Coverage& coverage) {
    return coverage.missing.front().is_relocatable()
               ? "cudaErrorSymbolNotFound (\"named symbol not found\")"
               : "cudaErrorNoKernelImageForDevice (\"no kernel image is available\")";
}

void report_32_bits(BinaryContext& context, const Artifact& artifact, const WantedGpu& gpu) {
    context
        .report(Severity::error, artifact.path, gpu.architecture.str(),
                fmt::format("{} cannot run it: it is 32-bit", gpu_in_words(gpu)))
        .causes("NVIDIA's driver runs 32-bit CUDA programs only on GPUs up to the RTX 40 series")
        .advise("build it again as 64-bit (x64 in Visual Studio)");
}

void report_whole(BinaryContext& context, const Artifact& artifact, const Coverage& coverage, const WantedGpu& gpu,
                  const std::vector<const Artifact*>& serving) {
    const bool looks_optional = artifact.is_named_for_generation() || artifact.is_named_for_cuda_version() ||
                                std::ranges::all_of(coverage.missing, &Part::is_specialised);
    const bool is_optional = looks_optional && has_alternative(artifact, serving);
    context
        .report(is_optional ? Severity::warning : Severity::error, place_of(coverage.missing, artifact),
                gpu.architecture.str(),
                fmt::format("{} cannot run it: it has only {}", gpu_in_words(gpu),
                            binary::describe(architectures_of(coverage.missing))))
        .causes(fmt::format("{}every launch will fail with {}",
                            is_optional ? "unless another file is loaded in its place, " : "", failure_of(coverage)))
        .advise(advice_to_build_for(gpu.architecture, artifact) + ", or install a build that has it");
}

/// Parts for newer GPUs are often faster forms of other parts. Parts for older ones alone were most likely forgotten,
/// unless the author is seen to build for single GPUs elsewhere, or the name that might say so is lost.
bool was_forgotten(const Coverage& coverage, Architecture gpu) {
    const auto is_older = [&](const Part& part) { return part.has_name() && part.is_older_than(gpu); };
    return std::ranges::any_of(coverage.missing, is_older) && coverage.for_other_gpus.empty() &&
           std::ranges::none_of(coverage.missing, &Part::is_specialised) &&
           std::ranges::none_of(coverage.ready, &Part::is_specialised);
}

void report_parts(BinaryContext& context, const Artifact& artifact, const Coverage& coverage, const WantedGpu& gpu) {
    const bool is_certain = was_forgotten(coverage, gpu.architecture);
    context
        .report(is_certain ? Severity::error : Severity::warning, place_of(coverage.missing, artifact),
                gpu.architecture.str(),
                fmt::format("{} cannot run {} of its {} CUDA source files: {}, built only for {}", gpu_in_words(gpu),
                            coverage.missing.size(), coverage.parts(), describe(coverage.missing),
                            binary::describe(architectures_of(coverage.missing))))
        .causes(fmt::format("{}launches of their kernels will fail with {}",
                            is_certain ? "" : "unless the program keeps them for other GPUs, ", failure_of(coverage)))
        .advise(advice_to_build_for(gpu.architecture, artifact));
}

void report_specialised(BinaryContext& context, const Artifact& artifact, const Coverage& coverage,
                        const WantedGpu& gpu) {
    const auto& parts = coverage.for_other_gpus;
    context
        .report(Severity::note, place_of(parts, artifact), gpu.architecture.str() + " specialised",
                fmt::format("{} of its {} CUDA source files {} no code for {}: {}", parts.size(), coverage.parts(),
                            parts.size() == 1 ? "has" : "have", gpu_in_words(gpu), describe(parts)))
        .causes("that looks deliberate, and does no harm if the program picks its kernels by GPU");
}

void check_gpu(BinaryContext& context, const WantedGpu& gpu) {
    std::vector<const Artifact*> serving;
    for (const Artifact& artifact : context.artifacts)
        if (coverage_of(artifact, gpu.architecture, std::nullopt).has_usable_part()) serving.push_back(&artifact);
    for (const Artifact& artifact : context.artifacts) {
        const Coverage coverage = coverage_of(artifact, gpu.architecture, std::nullopt);
        if (coverage.needs_64_bits) {
            report_32_bits(context, artifact, gpu);
            continue;
        }
        if (!coverage.for_other_gpus.empty()) report_specialised(context, artifact, coverage, gpu);
        if (coverage.missing.empty()) continue;
        if (coverage.has_usable_part()) report_parts(context, artifact, coverage, gpu);
        else report_whole(context, artifact, coverage, gpu, serving);
    }
}

void check(BinaryContext& context) {
    for (const WantedGpu& gpu : context.options.gpus)
        check_gpu(context, gpu);
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-misses-gpu",
    .code = "CG440",
    .severity = Severity::error,
    .summary = "A built file, or a part of it, has no code for a GPU named by --arch",
    .explanation = R"(
`cudagen inspect` reports this. Launches fail with error 209, "no kernel image is available for execution on the
device", and the other CUDA calls succeed. Code that was built with `-dc` fails with error 500, "named symbol not
found". A 32-bit program runs on no GPU from capability 9.0 on.

Each source file of a program has device code of its own, so one object that was built for too few GPUs fails while
the rest runs. That is an error where the object has only older architectures than the GPU's, and a warning where it
may be a faster form for newer GPUs. It is a note where the part is plainly meant for others: it has only `a` or `f`
architectures, its name holds one, or it is in a large library whose parts have several different lists.
)",
    .bad = R"(
args: app --arch 90
--- build.sh
nvcc -gencode arch=compute_80,code=sm_80 kernel.cu -o app
)",
    .good = R"(
args: app --arch 90
--- build.sh
nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 kernel.cu -o app
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_misses_gpu
