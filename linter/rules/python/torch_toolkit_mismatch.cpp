#include "formats/python/facts.h"
#include "linter/context.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/torch_releases.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::torch_toolkit_mismatch {
namespace {

bool has_build_for(const std::vector<Version>& builds, Version toolkit) {
    return has_item(builds, toolkit.major, &Version::major);
}

void check_toolkit(RuleContext& context, const python::Facts& facts, const TorchUse& torch) {
    const Version toolkit = context.configuration.toolkit.version;
    const TorchRelease& oldest = torch_releases().front();
    const bool predates_toolkit = torch.version < oldest.version && toolkit.major > oldest.cuda_versions.back().major;
    if (torch.cuda_versions.empty() ? !predates_toolkit : has_build_for(torch.cuda_versions, toolkit)) return;
    const auto builds = transformed(torch.cuda_versions, &Version::str);
    const std::string own = builds.empty() ? "an older CUDA" : "CUDA " + join_in_words(builds, "or");
    const auto fitting = std::ranges::find_if(torch_releases(), [&](const TorchRelease& release) {
        return release.version >= torch.version && has_build_for(release.cuda_versions, toolkit);
    });
    const std::string since = fitting == torch_releases().end() || fitting->version == torch.version
                                  ? ""
                                  : fmt::format(" ({} or later)", fitting->version.str());
    context
        .report(facts.compares_toolkit ? Severity::error : Severity::warning,
                (torch.origin.is_written() ? torch.origin : context.configuration.toolkit.origin).span, "",
                fmt::format("torch {} is built for {}, but the toolkit is {}", torch.version.str(), own,
                            context.toolkit_name()))
        .causes(facts.compares_toolkit ? "the build will stop with \"The detected CUDA version mismatches\""
                                       : "the extension will need a second CUDA runtime, and may not load")
        .advise(fmt::format("point CUDA_HOME at {}, or install a torch for CUDA {}{}", own, toolkit.major, since));
}

void check(RuleContext& context) {
    const python::Facts* facts = python::facts_of(context.configuration);
    const std::optional<TorchUse>& torch = context.configuration.torch;
    if (facts == nullptr || !torch || torch->is_assumed) return;
    if (!context.configuration.toolkit.is_assumed()) check_toolkit(context, *facts, *torch);
    if (const std::optional<Version>& pinned = facts->pinned_torch.value; pinned && pinned != torch->version)
        context
            .report(Severity::warning, facts->pinned_torch.origin.span, "pin",
                    fmt::format("the project asks for torch {}, not {}", pinned->str(), torch->version.str()))
            .causes("pip will install that release, which cannot load an extension that was built for another")
            .advise(fmt::format("ask for torch>={}", pinned->str()));
}

} // namespace

extern constinit const Rule rule{
    .name = "torch-toolkit-mismatch",
    .code = "CG550",
    .severity = Severity::error,
    .summary = "PyTorch is built for another major version of CUDA than the toolkit's",
    .explanation = R"text(
PyTorch refuses to build an extension with an nvcc of another major version than its own: "The detected CUDA version
(13.0) mismatches the version that was used to compile PyTorch (12.1)". Another minor version does no harm. `load()` makes
no such test, so there it is a warning.

The rule needs both versions: `--toolkit`, and `--torch` or a pin such as `torch==2.1.0` among the project's requirements.
It also warns where that pin differs from `--torch`. It goes by the builds of PyTorch's makers; name another in full, as in
`--torch 2.8+cu130`.
)text",
    .bad = R"(
args: --toolkit 13.0
--- setup.py
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])], install_requires=["torch==2.1.0"])
--- kernel.cu
)",
    .good = R"(
args: --toolkit 13.0
--- setup.py
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])], install_requires=["torch>=2.1.0"])
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::torch_toolkit_mismatch
