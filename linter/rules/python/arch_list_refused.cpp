#include "formats/python/facts.h"
#include "linter/analysis/source/torch_headers.h"

#include <fmt/core.h>

namespace cudagen::rules::arch_list_refused {
namespace {

void check(RuleContext& context) {
    const python::Facts* facts = python::facts_of(context.configuration);
    const std::optional<TorchUse>& torch = context.configuration.torch;
    if (facts == nullptr || !torch) return;
    for (const auto& [entry, repaired, known_since, depends_on_release] : facts->refused_architectures) {
        Finding& finding =
            context
                .report(depends_on_release ? source::torch_error(*torch) : Severity::error, entry.origin.span,
                        entry.text,
                        entry.text.empty() ? "TORCH_CUDA_ARCH_LIST has an empty entry"
                                           : fmt::format("torch {} does not take '{}' in TORCH_CUDA_ARCH_LIST",
                                                         torch->version.str(), entry.text))
                .causes("the build will stop with \"Unknown CUDA arch\"");
        if (known_since)
            finding.advise(fmt::format("use torch {} or later, or an older GPU with +PTX", known_since->str()));
        else if (!repaired.empty()) finding.advise("write " + repaired);
        else finding.advise("write the list like 7.5;8.6+PTX, with one semicolon or space between its entries");
        if (!repaired.empty() && entry.origin.is_written())
            finding.fix(Intent::correction(Intent::Subject::architectures, entry.origin, repaired, entry.text));
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-list-refused",
    .code = "CG461",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "PyTorch does not take an entry of TORCH_CUDA_ARCH_LIST",
    .explanation = R"(
The build stops with "Unknown CUDA arch (86) or GPU not supported". An entry is a capability such as `8.6` or `9.0a`,
with or without `+PTX`, or a name such as `Ampere`. One semicolon or space stands between two entries. Each release of
PyTorch takes only the GPUs that it knows: 12.0 needs torch 2.7.

The list may come from the script or from `-D TORCH_CUDA_ARCH_LIST=...`. The rule is silent where a flag cancels it.
)",
    .bad = R"(
--- setup.py
import os
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "7.5,8.6+PTX")
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])])
--- kernel.cu
)",
    .good = R"(
--- setup.py
import os
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "7.5;8.6+PTX")
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])])
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::arch_list_refused
