#include "formats/cmake/facts.h"
#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::findcuda_unknown_architecture {
namespace {

void check(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (!facts) return;
    for (const Entry& name : facts->refused_architecture_names)
        context
            .report(Severity::error, name.origin.span, name.text,
                    fmt::format("cuda_select_nvcc_arch_flags() does not know {}", name.text))
            .causes("CMake will stop with \"Unknown CUDA Architecture Name\"")
            .advise("up to 9.0, write the number as 8.6; for later GPUs, give nvcc the option itself, as in "
                    "-gencode=arch=compute_120,code=sm_120");
}

} // namespace

extern constinit const Rule rule{
    .name = "findcuda-unknown-architecture",
    .code = "CG450",
    .severity = Severity::error,
    .summary = "cuda_select_nvcc_arch_flags() is given an architecture that it cannot read",
    .explanation = R"(
FindCUDA's `cuda_select_nvcc_arch_flags()` takes a number with one digit on each side of the dot, and the names of
the generations up to Ampere. For `12.0`, `86`, `9.0a` or `Hopper`, CMake stops with "Unknown CUDA Architecture Name".

The rule is silent where the project or LibTorch has its own copy of the module.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.10)
project(app LANGUAGES CXX)
find_package(CUDA REQUIRED)
cuda_select_nvcc_arch_flags(CUDA_NVCC_FLAGS 8.6 Hopper)
cuda_add_executable(app kernel.cu)
--- kernel.cu
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.10)
project(app LANGUAGES CXX)
find_package(CUDA REQUIRED)
cuda_select_nvcc_arch_flags(CUDA_NVCC_FLAGS 8.6 9.0)
cuda_add_executable(app kernel.cu)
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::findcuda_unknown_architecture
