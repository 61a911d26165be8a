#include "workflows/inspect/inspection.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::inspect {
namespace {

/// Why the options could not be held against the artifact; empty if they could.
std::string_view gap_in(const binary::Artifact& artifact, const BinaryOptions& options) {
    const auto is_unknown = [&](const WantedGpu& gpu) {
        return coverage_of(artifact, gpu.architecture, options.driver).verdict() == binary::Verdict::unknown;
    };
    if (!artifact.has_device_code()) return {};
    if (std::ranges::any_of(options.gpus, is_unknown))
        return "its device code does not tell by itself where it runs; for an object, inspect the program that is "
               "linked from it";
    const bool is_ptx_file = artifact.first().bits == 0 && artifact.first().count(binary::Image::Form::ptx) > 0;
    if ((options.driver || options.torch) && !artifact.needed_cuda() && !is_ptx_file)
        return "it does not tell which CUDA version built it";
    return {};
}

} // namespace

Inspection::Inspection(binary::Inventory read, BinaryOptions wanted)
    : BinaryContext(std::move(read), std::move(wanted)) {
    result.findings = run_rules();
    for (const binary::Omission& file : inventory.skipped)
        result.unchecked.push_back({file.path, file.reason});
    for (const binary::Artifact& artifact : artifacts)
        if (const std::string_view gap = gap_in(artifact, options); !gap.empty())
            result.unchecked.push_back({artifact.path, std::string(gap)});
    if (const auto& torch = options.torch; torch && torch->cuda_versions.empty())
        result.notices.push_back(fmt::format("torch {0} is newer than cudagen's table, and was not checked; name its "
                                             "CUDA version, as in --torch {0}+cu130",
                                             torch->version.str()));
}

std::size_t Inspection::count(Severity severity) const {
    return static_cast<std::size_t>(std::ranges::count(result.findings, severity, &Finding::severity));
}

} // namespace cudagen::inspect
