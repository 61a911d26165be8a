#include "formats/python/facts.h"
#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::arch_list_ignored {
namespace {

void check_flag(RuleContext& context, const python::Facts& facts, const python::CancellingFlag& cancelling) {
    const Entry& flag = cancelling.flag;
    if (!cancelling.is_replaced) {
        context
            .report(Severity::warning, flag.origin.span, "",
                    fmt::format("{} holds the letters \"arch\", so PyTorch gives nvcc no GPU architecture", flag.text))
            .causes("nvcc will build for its oldest usual GPU, whatever TORCH_CUDA_ARCH_LIST says")
            .advise("give a folder through include_dirs and a macro through define_macros, or add -gencode flags");
    } else if (!facts.reads_architectures) {
        context
            .report(facts.user_sets_architectures ? Severity::warning : Severity::note, flag.origin.span, "",
                    "the script names GPU architectures itself, so TORCH_CUDA_ARCH_LIST has no effect")
            .advise("take these flags out, and PyTorch builds for that list or for the GPUs that it sees");
    }
}

void check(RuleContext& context) {
    const python::Facts* facts = python::facts_of(context.configuration);
    if (facts == nullptr) return;
    for (const python::CancellingFlag& cancelling : facts->cancelling_flags)
        check_flag(context, *facts, cancelling);
    if (!facts->overwrites_architectures || !facts->cancelling_flags.empty()) return;
    context
        .report(facts->user_sets_architectures ? Severity::warning : Severity::note, facts->overwrites_architectures,
                "", "the script overwrites TORCH_CUDA_ARCH_LIST, so nobody can build for another GPU")
        .advise("set it with os.environ.setdefault")
        .fix(Intent::correction(Intent::Subject::format_setting, Origin::at(facts->overwrites_architectures)));
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-list-ignored",
    .code = "CG460",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "setup.py overwrites or cancels TORCH_CUDA_ARCH_LIST",
    .explanation = R"(
People choose the GPUs of a PyTorch extension with the environment variable `TORCH_CUDA_ARCH_LIST`. A script takes that
choice away if it assigns the variable, or gives nvcc any flag that holds the letters "arch". On a GPU that is left out,
launches fail with "no kernel image is available for execution on the device".

PyTorch looks for nothing but those letters, so `-I/home/research` cancels the list too, and nvcc gets no architecture at
all. That is a warning. The rest is a note, or a warning where `-D` sets the variable. The rule is silent for a script that
reads the variable first.
)",
    .bad = R"(
--- setup.py
import os
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
os.environ["TORCH_CUDA_ARCH_LIST"] = "8.6+PTX"
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])])
--- kernel.cu
)",
    .good = R"(
--- setup.py
import os
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "8.6+PTX")
setup(ext_modules=[CUDAExtension("ops", ["kernel.cu"])])
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::arch_list_ignored
