#include "formats/cmake/facts.h"
#include "linter/context.h"

namespace cudagen::rules::deprecated_findcuda {
namespace {

void check(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (!facts) return;
    for (const cmake::FindCudaUse& use : facts->find_cuda_uses) {
        Finding& finding =
            context.report(Severity::note, use.origin.span, "", "FindCUDA has been deprecated since CMake 3.10");
        finding.advise("enable the CUDA language, and use find_package(CUDAToolkit) for the libraries");
        finding.fix(Intent::correction(Intent::Subject::cuda_language, use.origin));
        if (!use.removed) continue;
        finding.severity = use.required || facts->compiles_with_find_cuda ? Severity::error : Severity::warning;
        finding.message = "FindCUDA does not exist under policy CMP0146, which asking for CMake 3.27 or later turns on";
        finding.causes(use.required ? "CMake will stop with \"By not providing FindCUDA.cmake in CMAKE_MODULE_PATH\""
                                    : "CUDA will never be found");
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "deprecated-findcuda",
    .code = "CG510",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "The project uses find_package(CUDA), which CMake is removing",
    .explanation = R"(
The FindCUDA module, with `cuda_add_executable` and `CUDA_NVCC_FLAGS`, has been deprecated since CMake 3.10, and is
only a note while it still works. Under policy CMP0146, which a minimum version of 3.27 turns on, it is gone: CMake
stops with "By not providing FindCUDA.cmake in CMAKE_MODULE_PATH" or "Unknown CMake command cuda_add_library".
Where the package is optional, CUDA is silently left out, which is a warning.

The fix rewrites the module's common commands and variables, and is made only if every file is then compiled with the
same options. It is unsafe because scripts outside the project may set the module's variables.

The rule is silent for `find_package(CUDAToolkit)`, and for a project that has its own copy of the module.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.27)
project(app LANGUAGES CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(app kernel.cu)
--- kernel.cu
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.27)
project(app LANGUAGES CXX)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
include_directories(${CUDAToolkit_INCLUDE_DIRS})
add_executable(app kernel.cu)
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::deprecated_findcuda
