#include "formats/python/facts.h"
#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::cuda_skipped_without_gpu {
namespace {

void check(RuleContext& context) {
    const python::Facts* facts = python::facts_of(context.configuration);
    if (facts == nullptr || !facts->skips_cuda_at) return;
    context
        .report(Severity::note, facts->skips_cuda_at, "",
                "where the build sees no GPU, as in 'docker build', it succeeds without the CUDA code")
        .causes("the extension will fail later, on its first use with a GPU")
        .advise(facts->forces_cuda.empty()
                    ? "test CUDA_HOME instead, and set TORCH_CUDA_ARCH_LIST where there is no GPU"
                    : fmt::format("set {} and TORCH_CUDA_ARCH_LIST for such a build", facts->forces_cuda));
}

} // namespace

extern constinit const Rule rule{
    .name = "cuda-skipped-without-gpu",
    .code = "CG670",
    .severity = Severity::note,
    .summary = "setup.py leaves the CUDA code out where it sees no GPU",
    .explanation = R"(
`torch.cuda.is_available()` asks for a GPU, which compiling does not need. In `docker build`, in CI and on the login node
of a cluster it is false, so the script builds only its C++ files and pip reports success. The program then stops with a
message such as "Not compiled with GPU support".

The rule is silent where the script stops with an error instead, and where `-D` sets a variable such as `FORCE_CUDA` that
keeps the CUDA code in.
)",
    .bad = R"(
--- setup.py
import torch
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])] if torch.cuda.is_available() else [])
--- kernel.cu
)",
    .good = R"(
--- setup.py
from setuptools import setup
from torch.utils.cpp_extension import CUDA_HOME, CUDAExtension
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])] if CUDA_HOME else [])
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::cuda_skipped_without_gpu
