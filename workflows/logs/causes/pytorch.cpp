#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

/// Newer PyTorch prints the two versions after the sentence, and older inside it.
bool name_both_versions(Clue& clue) {
    const std::string_view text = text_after(clue.log.folded, "the detected cuda version").substr(0, 300);
    const auto installed = version_after(text, "', '|(");
    const auto wanted = version_after(text_after(text, "pytorch"), installed ? installed->str() + "', '|(" : "(");
    return !installed || !wanted ||
           clue.tell(fmt::format("PyTorch was built for CUDA {}, and the nvcc that it finds is {}.", wanted->str(),
                                 installed->str()),
                     fmt::format("Install CUDA {} and set CUDA_HOME to it, or install a PyTorch for CUDA {}.x.",
                                 wanted->str(), installed->major));
}

} // namespace

Signatures pytorch_signatures() {
    return {
        {"torch-build-isolation",
         {"no module named 'torch' & ~pip-build-env|getting requirements to build|setup.py|build_meta"},
         "setup.py imports torch, and pip builds in an environment of its own that lacks it.",
         "Install torch first, then run pip install with --no-build-isolation."},
        {"torch-no-toolkit",
         {"cuda_home environment variable is not set"},
         "PyTorch finds no CUDA toolkit. Its own package has no nvcc, and a PyTorch for the CPU does not look for one.",
         "Check that torch.version.cuda is not None. Install that version of the toolkit, and set CUDA_HOME to its "
         "folder."},
        {"torch-toolkit-mismatch",
         {"runtimeerror & the detected cuda version", "the detected cuda version & mismatches"},
         "PyTorch was built for another CUDA version than the nvcc that it finds.",
         "Set CUDA_HOME to a toolkit of PyTorch's version, or install a PyTorch for this toolkit.",
         "",
         name_both_versions},
        {"torch-no-architecture",
         {"indexerror & +_get_cuda_arch_flags"},
         "The build sees no GPU, as in 'docker build', so PyTorch has no architecture to build for.",
         "Name them before you build: export TORCH_CUDA_ARCH_LIST=\"8.6+PTX\"."},
        {"torch-unknown-architecture",
         {"unknown cuda arch & or gpu not supported"},
         "This PyTorch does not know that architecture: it is older than the GPU, or TORCH_CUDA_ARCH_LIST is "
         "misspelled.",
         "Update PyTorch, or set TORCH_CUDA_ARCH_LIST to an older capability with PTX, such as \"8.6+PTX\"."},
        {"torch-removed-api",
         {"=missing_file & @thc/|th/th", "=unknown_name & @thcudacheck|thcceildiv|thcstate|thcudamalloc"},
         "The code uses THC, which PyTorch 1.11 removed.",
         "Include <ATen/cuda/CUDAContext.h> instead, and write C10_CUDA_CHECK for THCudaCheck and at::ceil_div for "
         "THCCeilDiv; or use PyTorch 1.10.",
         "removed-api"},
        {"torch-removed-api",
         {"deprecatedtypeproperties & scalartype & error"},
         "AT_DISPATCH is given tensor.type(), which newer PyTorch no longer accepts.",
         "Write tensor.scalar_type() in its place.",
         "removed-api"},
        {"torch-removed-api",
         {"=unknown_name & @at_check"},
         "The code uses AT_CHECK, which PyTorch 1.5 removed.",
         "Write TORCH_CHECK in its place.",
         "removed-api"},
        {"torch-built-for-another",
         {"=missing_symbol & @_zn3c10|_znk3c10|_zn2at|_znk2at|_zn5torch|_zn6caffe2 & importerror|oserror"},
         "The extension was built for another PyTorch than the one that is installed.",
         "Delete its build folder, and build it again with pip install --no-build-isolation --no-cache-dir "
         "--force-reinstall --no-deps."},
        {"torch-without-cuda",
         {"torch not compiled with cuda enabled"},
         "The installed PyTorch is the one for the CPU.",
         "Uninstall it, and install one for CUDA with the command from pytorch.org."},
        {"host-compiler-too-new",
         {"is greater than the maximum required version by cuda"},
         "PyTorch refuses the host compiler as too new for this toolkit.",
         "Install a g++ in the range that the message names, and set the variables CC and CXX to it.",
         "host-compiler-unsupported"},
        {"cl-not-found",
         {"microsoft visual c++ 14 & is required", "command 'cl.exe' failed: none"},
         "Python finds no compiler of Visual Studio's.",
         "Install Visual Studio's 'Desktop development with C++', and build in the 'x64 Native Tools Command Prompt'."},
        {"torch-removed-api",
         {"torch.utils.ffi is deprecated"},
         "The code builds its extension with torch.utils.ffi, which PyTorch 1.0 removed.",
         "Port it to torch.utils.cpp_extension, or use PyTorch 0.4."},
        {"torch-not-imported",
         {"cannot open shared object & libc10|libtorch"},
         "The extension needs PyTorch's libraries, which are not loaded.",
         "Import torch before the extension. If you do, build the extension again for this PyTorch."},
        {"torch-compile-args",
         {"keyerror: 'cxx'|keyerror: 'nvcc'"},
         "extra_compile_args in setup.py is a dictionary that lacks this key.",
         "Give it both keys, 'cxx' and 'nvcc'; an empty list will do."},
        {"torch-toolkit-mismatch",
         {"being compiled with a version of cuda that does not match"},
         "PyTorch was built for another CUDA version than the nvcc that it finds.",
         "Set CUDA_HOME to a toolkit of the version in torch.version.cuda."},
        {"torch-extension-without-cuda",
         {"not compiled with gpu support|not compiled with cuda support|cuda extension not installed"},
         "The extension was built without its CUDA part, because the build saw no GPU or no toolkit.",
         "Set CUDA_HOME and FORCE_CUDA=1, delete its build folder, and install it again."},
        {"nvcc-not-found",
         {"[winerror 2] & ~running build_ext & ~cpp_extension"},
         "The build could not start nvcc or cl.exe.",
         "Set CUDA_HOME to the toolkit's folder, and build in the 'x64 Native Tools Command Prompt'; 'cudagen doctor' "
         "shows where both are."},
        {"extension-not-found",
         {"no module named & ~_import_module_from_library"},
         "PyTorch did not find the extension that it was to compile as the program ran, so that build failed or was "
         "cut short.",
         "Delete the folder torch_extensions in PyTorch's cache, and pass verbose=True to cpp_extension.load to see "
         "the compiler's error.",
         "",
         nullptr,
         LogSignature::Kind::symptom},
        {"extension-not-found",
         {"importerror: cannot import name & '_c'|'c'|'_ext'|'op'|'ops'|_cuda'", "no module named & _cuda|._c'|._ext'"},
         "Python does not find the package's compiled part. Either it was not built, or Python takes the package from "
         "its source folder, which lacks that part.",
         "Run Python from another folder, or build the part in place: pip install --no-build-isolation -e .",
         "",
         nullptr,
         LogSignature::Kind::symptom},
    };
}

} // namespace cudagen::logs
