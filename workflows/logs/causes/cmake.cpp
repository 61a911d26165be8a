#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

/// Visual Studio's generators ignore CMAKE_CUDA_COMPILER.
bool fit_to_generator(Clue& clue) {
    if (!clue.log.build.windows) return true;
    if (!clue.matches("~selecting windows sdk|building for: visual studio"))
        return clue.tell("CMake does not find the CUDA toolkit.",
                         "Install it if need be. Then open a new 'x64 Native Tools Command Prompt', check that 'nvcc "
                         "--version' works there, and configure a new build folder.");
    return !clue.matches("no cmake_cuda_compiler") ||
           clue.tell("Visual Studio could not build CMake's test program for CUDA. Its CUDA integration is missing, or "
                     "the toolkit does not accept its compiler.",
                     "'cudagen doctor' tells which. Install the toolkit after Visual Studio, with its integration; or "
                     "configure a new build folder with -G Ninja in the 'x64 Native Tools Command Prompt'.");
}

} // namespace

Signatures cmake_signatures() {
    return {
        {"toolkit-incomplete",
         {"could not find cuda & (missing: & cudart|include_dir & found version|found suitable",
          "couldn't find cuda library root|unable to find cudart library|unable to find cuda_runtime.h"},
         "CMake found nvcc, but not the toolkit's headers or runtime library beside it. The toolkit is installed only "
         "in part, or this nvcc is a link into another folder.",
         "Install the whole toolkit. Then configure a new build folder with -DCUDAToolkit_ROOT and "
         "-DCUDA_TOOLKIT_ROOT_DIR set to its real folder."},
        {"cmake-no-nvcc",
         {"no cmake_cuda_compiler could be found|failed to find nvcc|could not find nvcc|could not find 'nvcc'|specify "
          "cuda_toolkit_root_dir|could not find cudatoolkit|could not find cuda (missing|cuda_toolkit_root_dir not "
          "found or specified",
          "the cmake_cuda_compiler: & ~is not a full path", "compiler: cmake_cuda_compiler-notfound",
          "could not find compiler set in environment variable cudacxx"},
         "CMake does not find the CUDA toolkit.",
         "Install it if need be. Then put nvcc on PATH or pass -DCMAKE_CUDA_COMPILER=/usr/local/cuda/bin/nvcc, and "
         "configure in a new build folder; 'cudagen doctor' lists the toolkits here.",
         "",
         fit_to_generator},
        {"cmake-not-nvcc",
         {"required internal cmake variable not set & ~cuda compiler identification is unknown"},
         "What CMAKE_CUDA_COMPILER or CUDACXX names is not a working nvcc. Often it is the toolkit's folder in the "
         "place of the program.",
         "Give the whole path, such as -DCMAKE_CUDA_COMPILER=/usr/local/cuda/bin/nvcc, and configure a new build "
         "folder."},
        {"cmake-toolkit-version",
         {"could not find cuda & found unsuitable version"},
         "CMake found a toolkit, but not the version that the project or one of its packages asks for.",
         "Install that version and name its folder with -DCUDAToolkit_ROOT and -DCUDA_TOOLKIT_ROOT_DIR, in a new build "
         "folder. A package that wants an exact version has to be built again for another."},
        {"cmake-arch-empty",
         {"cuda_architectures is empty for target|cmake_cuda_architectures must be non-empty|cmake_cuda_architectures "
          "must be valid"},
         "CMake has no GPU architectures to build for. If the project sets none, CMake could not run nvcc to ask for "
         "its default.",
         "Configure a new build folder with -DCMAKE_CUDA_ARCHITECTURES=75 or your GPU's number, and with nvcc on "
         "PATH.",
         "arch-empty"},
        {"cmake-native-without-gpu",
         {"is set to 'native', but no & gpu"},
         "The architecture is 'native', and the build machine has no GPU.",
         "Name the architectures, such as -DCMAKE_CUDA_ARCHITECTURES=86."},
        {"cmake-cuda-not-enabled",
         {"the language cuda was requested for compilation but was not enabled",
          "cmake_cuda_compile_object|cannot determine link language|can not determine linker language & ~cuda|.cu",
          "required internal cmake variable not set & ~cmake_cuda_ & !~cuda compiler identification"},
         "A target has .cu files, and the CUDA language is not enabled.",
         "Add CUDA to the LANGUAGES of the topmost project().",
         "cu-not-compiled"},
        {"library-removed",
         {"cuda::nvtoolsext & not found", "failed to find nvtoolsext"},
         "The project or one of its packages wants the library nvToolsExt, which newer toolkits lack: NVTX 3 consists "
         "of headers alone.",
         "Link CUDA::nvtx3 (CMake 3.25) and include <nvtx3/nvToolsExt.h>. If a package such as LibTorch asks for it, "
         "update the package.",
         "library-unavailable"},
        {"library-removed",
         {"cuda_cublas_device_library|cuda_nppi_library|cuda_nppicom_library & ~notfound"},
         "The build looks for a library that this toolkit no longer has. An old FindCUDA.cmake does that by itself.",
         "Update CMake, and the project's own FindCUDA.cmake if it has one. If the project names the library, take it "
         "out.",
         "library-unavailable"},
        {"cmake-cuda-target-missing",
         {"cuda:: & target was not found"},
         "The build links a CUDA:: target that does not exist. Those targets come from find_package(CUDAToolkit), and "
         "a package that links them may fail to call it.",
         "Write find_package(CUDAToolkit REQUIRED) before the targets and the other find_package calls. If it is "
         "there, the toolkit lacks that library or CMake is too old to know it.",
         "missing-cuda-import"},
        {"cmake-findcuda-removed",
         {"findcuda.cmake & by not providing", "unknown cmake command 'cuda_"},
         "The project needs the FindCUDA module, which was not loaded. CMake drops it for projects that ask for 3.27 "
         "or later.",
         "Write cmake_policy(SET CMP0146 OLD) and then find_package(CUDA REQUIRED). Better, enable the CUDA language "
         "and use find_package(CUDAToolkit).",
         "deprecated-findcuda"},
        {"cmake-too-old",
         {"findcudatoolkit.cmake & by not providing"},
         "This CMake is older than 3.17, which brought find_package(CUDAToolkit).",
         "Install a newer CMake, for example with 'pip install cmake'.",
         "cmake-too-old"},
        {"cmake-minimum-too-old",
         {"compatibility with cmake < 3.5 has been removed"},
         "CMake 4 refuses a cmake_minimum_required below 3.5.",
         "Raise it (CUDA_ARCHITECTURES needs 3.18), or configure with -DCMAKE_POLICY_VERSION_MINIMUM=3.5.",
         "cmake-too-old"},
        {"cmake-variable-not-found",
         {"but they are set to notfound & cuda_", "=missing_library & @cuda_ & @-notfound"},
         "CMake did not find the toolkit's library that this variable stands for.",
         "Install that part of the toolkit. CUDA_CUDA_LIBRARY is the driver's: add "
         "-DCMAKE_LIBRARY_PATH=/usr/local/cuda/lib64/stubs.",
         "library-unavailable"},
        {"cmake-unknown-architecture",
         {"unknown cuda architecture name"},
         "The list of GPUs in CMake's FindCUDA, or in the project's copy of it, is older than this architecture.",
         "Update CMake or the package that brings the copy, or name an older architecture with PTX, such as 8.6+PTX."},
        {"build-needs-gpu",
         {"gpu not found|no gpu found|no gpu detected|no gpus found|no nvidia gpu & ~cmake error|setup.py|configure: "
          "error"},
         "The build looks for a GPU and sees none, as in 'docker build' or on a cluster's login node.",
         "Name the architectures through the project's own option, so that it need not look; or build where nvidia-smi "
         "works."},
        {"cmake-no-sources",
         {"no sources given to target"},
         "A target has no sources. Usually file(GLOB) found none, because the folder is another one or is an empty "
         "submodule.",
         "Check the paths in the target's list of sources. In a clone, run 'git submodule update --init --recursive'."},
    };
}

} // namespace cudagen::logs
