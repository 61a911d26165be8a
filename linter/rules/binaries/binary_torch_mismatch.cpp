#include "linter/analysis/binaries/remedies.h"
#include "linter/binary_context.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::binary_torch_mismatch {
namespace {

using binary::Artifact;

bool links_torch(const binary::Binary& binary) {
    return std::ranges::any_of(binary.needed, [](const std::string& library) {
        const std::string name = to_lower(library.starts_with("lib") ? library.substr(3) : library);
        return name.starts_with("torch") || name.starts_with("c10");
    });
}

/// The torch builds that have the major version, or those that lack it.
std::vector<std::string> builds_of(const WantedTorch& torch, int major, bool having) {
    std::vector<std::string> versions;
    for (const Version cuda : torch.cuda_versions)
        if ((cuda.major == major) == having) versions.push_back(cuda.str());
    return versions;
}

void report_mismatch(BinaryContext& context, const Artifact& artifact, const WantedTorch& torch, int major,
                     bool is_optional) {
    const binary::Binary& file = artifact.first();
    const bool is_shared = file.shared_runtime_major().has_value();
    Severity severity = is_shared && links_torch(file) ? Severity::error : Severity::warning;
    // A library that only lies in the same folder, and carries its own runtime, may have nothing to do with torch.
    const bool is_bystander = !is_shared && !links_torch(file) && file.package.empty() && artifact.path != file.input;
    if (is_optional || is_bystander) severity = Severity::note;
    context
        .report(severity, artifact.path, "",
                fmt::format("it {} CUDA {}, and torch {} comes with CUDA {}",
                            is_shared ? "needs the runtime of" : "was built with", major, torch.version.str(),
                            join_in_words(builds_of(torch, major, false), "or")))
        .causes(is_shared ? fmt::format("unless CUDA {} is installed too, the import will fail, since its runtime "
                                        "library is not found",
                                        major)
                          : "the process will hold two CUDA runtimes, and need a driver for the newer one")
        .advise(fmt::format("install a build of it for CUDA {0}, or build it again with that toolkit",
                            torch.cuda_versions.back().str()));
}

void check(BinaryContext& context) {
    if (!context.options.torch || context.options.torch->cuda_versions.empty()) return;
    const WantedTorch& torch = *context.options.torch;
    const auto major_of = [](const Artifact& artifact) {
        return artifact.first().shared_runtime_major().value_or(artifact.toolkit().value_or(Version{}).major);
    };
    std::vector<const Artifact*> fitting;
    for (const Artifact& artifact : context.artifacts)
        if (!builds_of(torch, major_of(artifact), true).empty()) fitting.push_back(&artifact);
    for (const Artifact& artifact : context.artifacts) {
        const int major = major_of(artifact);
        if (major == 0 || artifact.first().kind == binary::Binary::Kind::device_code) continue;
        const auto builds = builds_of(torch, major, true);
        if (builds.empty())
            report_mismatch(context, artifact, torch, major,
                            artifact.is_named_for_cuda_version() && has_alternative(artifact, fitting));
        else if (builds.size() < torch.cuda_versions.size())
            context
                .report(Severity::note, artifact.path, "",
                        fmt::format("it fits torch {} only as built for CUDA {}", torch.version.str(),
                                    join_in_words(builds, "or")))
                .advise("'pip list' shows the build after the plus sign, and --torch native checks the installed one");
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-torch-mismatch",
    .code = "CG542",
    .severity = Severity::error,
    .summary = "A built file is for another major version of CUDA than the torch named by --torch",
    .explanation = R"(
`cudagen inspect` reports this. PyTorch brings its own CUDA runtime, and an extension counts on finding that one.
If it was built for another major version, importing it fails with "libcudart.so.12: cannot open shared object file",
or on Windows with "DLL load failed".

It is an error for a file that links both torch and the shared runtime, and a warning for others. A release of torch
has builds for several CUDA versions; `--torch 2.9+cu130` names one of them.
)",
    .bad = R"(
args: ext.so --torch 2.9+cu130
--- build.sh
/usr/local/cuda-12.9/bin/nvcc -arch=sm_90 -shared -Xcompiler -fPIC -cudart shared kernel.cu -o ext.so
)",
    .good = R"(
args: ext.so --torch 2.9+cu130
--- build.sh
/usr/local/cuda-13.0/bin/nvcc -arch=sm_90 -shared -Xcompiler -fPIC -cudart shared kernel.cu -o ext.so
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_torch_mismatch
