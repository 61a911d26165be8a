#include "linter/analysis/binaries/remedies.h"
#include "linter/binary_context.h"
#include "toolkit/drivers.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::binary_needs_newer_driver {
namespace {

using binary::Artifact;
using binary::Part;

constexpr std::string_view ptx_failure = "launches will fail with cudaErrorUnsupportedPtxVersion (\"the provided PTX "
                                         "was compiled with an unsupported toolchain\")";

Version newest_ptx_in(const std::vector<Part>& parts) {
    Version newest;
    for (const Part& part : parts)
        for (const binary::Image& image : part.container->images)
            newest = std::max(newest, driver_needed_by(image).value_or(Version{}));
    return newest;
}

void check_ptx_for(BinaryContext& context, const Artifact& artifact, const WantedGpu& gpu, Version driver) {
    const binary::Coverage coverage = coverage_of(artifact, gpu.architecture, driver);
    const std::vector<Part>& parts = coverage.ptx_too_new;
    if (parts.empty() || coverage.needs_64_bits) return;
    const bool may_be_unused = coverage.has_usable_part() && !coverage.for_other_gpus.empty();
    context
        .report(may_be_unused ? Severity::warning : Severity::error, place_of(parts, artifact), gpu.architecture.str(),
                fmt::format("{} needs {}, which is from CUDA {}, and the driver knows only CUDA {}", gpu_in_words(gpu),
                            parts.size() == coverage.parts() ? "its PTX" : "the PTX of " + describe(parts),
                            newest_ptx_in(parts).str(), driver.str()))
        .causes(ptx_failure)
        .advise(fmt::format("{}, or {}", advice_to_update_driver(newest_ptx_in(parts), artifact.first().for_windows),
                            advice_to_build_for(gpu.architecture, artifact)));
}

/// Where no GPU is named, only a part that has nothing but PTX is sure to fail.
void check_ptx(BinaryContext& context, const Artifact& artifact, Version driver) {
    std::vector<Part> parts;
    bool lacks_machine_code = false;
    for (const binary::Binary& binary : artifact.binaries)
        for (const binary::Container& container : binary.containers) {
            const Part part{&binary, &container};
            if (container.is_empty || newest_ptx_in({part}) <= driver) continue;
            parts.push_back(part);
            lacks_machine_code = lacks_machine_code || container.architectures().front().ptx;
        }
    if (parts.empty()) return;
    context
        .report(lacks_machine_code ? Severity::error : Severity::note, place_of(parts, artifact), "ptx",
                fmt::format("its PTX is from CUDA {}, and the driver knows only CUDA {}", newest_ptx_in(parts).str(),
                            driver.str()))
        .causes(
            fmt::format("{}{}", lacks_machine_code ? "" : "on a GPU for which it has no machine code, ", ptx_failure))
        .advise(advice_to_update_driver(newest_ptx_in(parts), artifact.first().for_windows));
}

void report_runtime(BinaryContext& context, const Artifact& artifact, Version cuda, Version driver, bool is_optional) {
    // From 11.0 on, the first driver of a major version is enough.
    const Version least = cuda.major >= 11 ? Version{cuda.major} : cuda;
    context
        .report(
            is_optional ? Severity::note : Severity::error, artifact.path, "runtime",
            fmt::format("it needs a driver for CUDA {}, and this one knows only CUDA {}", least.str(), driver.str()))
        .causes("the first CUDA call will fail with cudaErrorInsufficientDriver (\"CUDA driver version is "
                "insufficient for CUDA runtime version\")")
        .advise(fmt::format("{}, or use a build for CUDA {}",
                            advice_to_update_driver(least, artifact.first().for_windows),
                            driver.major >= 11 ? std::to_string(driver.major) : driver.str()));
}

void check(BinaryContext& context) {
    if (!context.options.driver) return;
    const Version driver = *context.options.driver;
    std::vector<const Artifact*> served;
    for (const Artifact& artifact : context.artifacts)
        if (const auto cuda = artifact.needed_cuda(); cuda && driver_runs(driver, *cuda)) served.push_back(&artifact);
    for (const Artifact& artifact : context.artifacts) {
        if (const auto cuda = artifact.needed_cuda(); cuda && !driver_runs(driver, *cuda)) {
            report_runtime(context, artifact, *cuda, driver,
                           artifact.is_named_for_cuda_version() && has_alternative(artifact, served));
            continue;
        }
        if (context.options.gpus.empty()) check_ptx(context, artifact, driver);
        for (const WantedGpu& gpu : context.options.gpus)
            check_ptx_for(context, artifact, gpu, driver);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-needs-newer-driver",
    .code = "CG540",
    .severity = Severity::error,
    .summary = "The driver named by --driver is too old for a built file's runtime or PTX",
    .explanation = R"(
`cudagen inspect` reports this. From CUDA 11 on, a driver runs machine code from every toolkit of its own major
version and the earlier ones; a later major version fails with error 35, "CUDA driver version is insufficient for CUDA
runtime version". PTX is stricter: the driver must be as new as the toolkit, or launches fail with error 222, "the
provided PTX was compiled with an unsupported toolchain".

Where NVIDIA's forward-compatibility package is installed, give `--driver` the CUDA version of that package.
)",
    .bad = R"(
args: app --arch 90 --driver 470.82
--- build.sh
nvcc -arch=sm_90 kernel.cu -o app
)",
    .good = R"(
args: app --arch 90 --driver 580.65
--- build.sh
nvcc -arch=sm_90 kernel.cu -o app
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_needs_newer_driver
