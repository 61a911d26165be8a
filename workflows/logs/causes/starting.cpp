#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

bool name_missing_runtime(Clue& clue) {
    const std::string& message = clue.diagnostic.message;
    const std::string_view rest =
        std::string_view(message).substr(std::min(find_any(message, "libcu|libnv|libnpp"), message.size()));
    const std::string_view library = rest.substr(0, rest.find_first_of(": '"));
    return !contains(library, ".so.") ||
           clue.tell(
               fmt::format("The program needs {}, and the loader does not find it. Its folder is not searched, or "
                           "the program was built for another CUDA version than the one that is installed.",
                           library));
}

} // namespace

Signatures start_signatures() {
    return {
        {"opengl-on-other-gpu",
         {"invalid opengl or directx context|cudaerrorinvalidgraphicscontext",
          "cudagraphicsglregister & unknown|999|not supported|os call failed"},
         "OpenGL does not run on the NVIDIA GPU, so CUDA cannot share its buffers. That happens on laptops, over "
         "remote desktops and in WSL.",
         "Choose the NVIDIA GPU for the program; on Linux, set __NV_PRIME_RENDER_OFFLOAD=1 and "
         "__GLX_VENDOR_LIBRARY_NAME=nvidia."},
        {"no-kernel-image",
         {"no kernel image is available|cudaerrornokernelimagefordevice|cuda_error_no_binary_for_gpu|invalid device "
          "function|cudaerrorinvaliddevicefunction|cublas_status_arch_mismatch|is not compatible with the current "
          "pytorch installation"},
         "The program, or a library that it uses, has neither machine code nor PTX that this GPU can run.",
         "Add the GPU's architecture to the build: 'cudagen inspect FILE --arch native' shows what a file lacks, and "
         "'cudagen lint --arch native' finds the line. For a ready-made package, install a build that has your GPU.",
         "arch-misses-gpu"},
        {"ptx-too-new",
         {"compiled with an unsupported toolchain|cudaerrorunsupportedptxversion|cuda_error_unsupported_ptx_version"},
         "The program has only PTX for this GPU, from a toolkit that is newer than the driver.",
         "Update the driver, or build machine code for this GPU, as nvcc -arch=native does."},
        {"driver-insufficient",
         {"driver version is insufficient|cudaerrorinsufficientdriver|nvidia driver on your system is too old"},
         "NVIDIA's driver is missing, or too old for the toolkit that built the program.",
         "'cudagen doctor' tells which. Install or update the driver, or build with an older toolkit. Start a "
         "container with --gpus all."},
        {"driver-mismatch",
         {"driver/library version mismatch|unsupported display driver / cuda driver "
          "combination|cudaerrorsystemdrivermismatch|forward compatibility was "
          "attempted|cudaerrorcompatnotsupportedondevice"},
         "The driver's libraries and its kernel module have different versions, as they do after an update.",
         "Restart the machine. In a container, also take the toolkit's 'compat' folder out of the library path."},
        {"driver-stub",
         {"cuda driver is a stub library|cudaerrorstublibrary|cuda_error_stub_library"},
         "The toolkit's link-time stand-in for the driver was loaded in place of the driver.",
         "Take the toolkit's 'stubs' folder out of LD_LIBRARY_PATH and out of the program's run path."},
        {"driver-missing",
         {"libcuda.so: cannot open shared object"},
         "The program loads the driver as libcuda.so, a name that not every installation has. The driver is "
         "libcuda.so.1.",
         "Load libcuda.so.1 instead. If nvidia-smi fails too, install the driver."},
        {"driver-missing",
         {"libcuda.so|libnvidia-ml.so & cannot open shared object", "nvcuda.dll & not found|missing|0xc0000135",
          "couldn't communicate with the nvidia driver|found no nvidia driver"},
         "NVIDIA's driver is not installed, or not loaded.",
         "Install the driver. In a container, start it with --gpus all."},
        {"no-device",
         {"no cuda-capable device|cudaerrornodevice|cuda_error_no_device|no cuda gpus are available"},
         "The driver sees no GPU.",
         "Check CUDA_VISIBLE_DEVICES, and that nvidia-smi lists the card."},
        {"device-number",
         {"invalid device ordinal|cudaerrorinvaliddevice)", "cuda_error_invalid_device & !cuda_error_invalid_device_"},
         "The program asks for a GPU by a number that none has.",
         "Count from 0, among those that CUDA_VISIBLE_DEVICES leaves."},
        {"device-busy",
         {"busy or unavailable|cudaerrordevicesunavailable"},
         "The GPU does not take another process: it is in exclusive mode and in use, or the driver is at fault, as it "
         "can be after a crash or under WSL.",
         "nvidia-smi shows its compute mode and what uses it. If nothing does, restart, and update the driver and "
         "WSL."},
        {"runtime-dll-missing",
         {"cudart64_|cudart32_|cublas64_|cublaslt64_|cufft64_|curand64_|cusparse64_|cusolver64_|nvrtc64_ & not "
          "found|missing|0xc0000135|msb3030|cannot find|could not|nicht gefunden|introuvable|找不到"},
         "A DLL of the toolkit is not where the program or a copy step looks for it. The number in its name tells "
         "which CUDA version it is from.",
         "Install that version, and put its bin folder on PATH (from CUDA 13, bin\\x64); or link the static runtime.",
         "runtime-dll-path cudart-implicit"},
        {"runtime-dll-missing",
         {"cannot open shared object & "
          "libcudart|libcublas|libcufft|libcurand|libcusparse|libcusolver|libnvrtc|libnvjitlink|libcupti|libnpp"},
         "A shared library of the toolkit is not where the loader looks for it.",
         "If a toolkit here has that very file, add its lib64 folder to LD_LIBRARY_PATH, or link with "
         "-Wl,-rpath,FOLDER. If none has, install that CUDA version, or build the program again.",
         "runtime-dll-path cudart-implicit",
         name_missing_runtime},
        {"driver-not-ready",
         {"system not yet initialized|cudaerrorsystemnotready"},
         "This machine's GPUs are joined by NVSwitch, and NVIDIA's Fabric Manager is not running.",
         "Install the nvidia-fabricmanager of the driver's version, and start its service."},
        {"driver-fault",
         {"cuda unknown error|cudaerrorunknown|cuda_error_unknown", "unknown error & cuda|cuinit"},
         "The driver failed without giving a reason. At a program's start, its module nvidia_uvm is usually not "
         "loaded, or is stale after a suspend or an update.",
         "Restart the machine, and check that nvidia-smi and 'cudagen smoke' work."},
        {"forked-after-start",
         {"cannot re-initialize cuda in forked subprocess"},
         "The process used CUDA and then forked, and the child cannot use it.",
         "Start the children with 'spawn', or before the first CUDA call."},
        {"nvrtc-too-old",
         {"invalid value for --gpu-architecture"},
         "The program compiles kernels as it runs, and its NVRTC does not know this GPU's architecture.",
         "Install a build of the program for a CUDA version that supports your GPU."},
        {"libraries-mixed",
         {"=missing_symbol & @__nvjitlink|cublaslt & .so"},
         "Libraries from two CUDA versions are loaded together.",
         "Take the other toolkit out of LD_LIBRARY_PATH; 'ldd' on the library shows which files it gets."},
        {"shared-library-missing",
         {"cannot open shared object & libcudnn|libnccl|libnvinfer", "cudnn & .dll & not found|could not"},
         "The program needs this library of NVIDIA's, which is not part of the toolkit, and the loader does not find "
         "it.",
         "Install the major version that its name shows, and add its folder to LD_LIBRARY_PATH (on Windows, PATH)."},
        {"ptx-refused",
         {"cuda_error_invalid_ptx|cudaerrorinvalidptx|a ptx jit compilation failed|device kernel image is "
          "invalid|cuda_error_invalid_image"},
         "The driver cannot use the program's GPU code. Usually that was built for a newer GPU than this one, or by a "
         "toolkit that is newer than the driver.",
         "Build for this GPU's architecture, as nvcc -arch=native does; 'cudagen doctor' compares the toolkit with the "
         "driver.",
         "arch-misses-gpu"},
        {"driver-cannot-start",
         {"initialization error & cuda", "cudaerrorinitializationerror|cuda_error_not_initialized"},
         "CUDA could not start in this process. Either it was forked after its parent had used CUDA, or the driver "
         "does not work.",
         "Start child processes before the first CUDA call. 'cudagen doctor' checks the driver."},
        {"container-without-gpu",
         {"could not select device driver & gpu|nvidia", "unknown or invalid runtime name: nvidia"},
         "Docker cannot hand a GPU to the container.",
         "Install the NVIDIA Container Toolkit, and restart Docker."},
        {"driver-insufficient",
         {"unsatisfied condition: cuda>="},
         "The image needs a newer driver than the host has.",
         "Update the host's driver, or use an image for an older CUDA version."},
        {"python-dll-missing",
         {"dll load failed & ~cuda|torch|cupy|tensorflow"},
         "Windows cannot load a DLL that the module needs. It is missing, or of another CUDA or PyTorch version than "
         "the module was built for. Python 3.8 and later do not search PATH for it.",
         "Import torch first, or call os.add_dll_directory with the toolkit's bin folder; otherwise build the module "
         "again."},
        {"driver-incomplete",
         {"ptx jit compiler library not found|cudaerrorjitcompilernotfound|libnvidia-ptxjitcompiler"},
         "The driver's compiler for PTX, libnvidia-ptxjitcompiler, is missing or of another version than the driver.",
         "Install the driver again, with all its parts; or build machine code for this GPU, as nvcc -arch=native "
         "does."},
        {"driver-insufficient",
         {"api call is not supported in the installed cuda driver|cudaerrorcallrequiresnewerdriver"},
         "The program uses a call that is newer than the driver.",
         "Update the driver, or build with the toolkit version that nvidia-smi shows."},
        {"driver-cannot-start",
         {"os call failed or operation not supported on this os|cudaerroroperatingsystem|cuda_error_operating_system"},
         "The system refused something that the driver needs. A container's or sandbox's limits are the usual reason.",
         "Check that the program works outside the container, and that the user may open /dev/nvidia*."},
        {"profiler-not-permitted",
         {"err_nvgpuctrperm|cupti_error_insufficient_privileges"},
         "The driver lets only administrators read the GPU's performance counters.",
         "Run the profiler as administrator, or have the driver's option NVreg_RestrictProfilingToAdminUsers set to "
         "0."},
        {"runtime-compiler-incomplete",
         {"failed to open libnvrtc-builtins|failed to open nvrtc-builtins|nvrtc_error_builtin_operation_failure"},
         "The program compiles kernels as it runs, and NVRTC does not find its own library nvrtc-builtins, of the same "
         "version.",
         "Add the folder that holds that version of it to LD_LIBRARY_PATH (on Windows, PATH), or install that "
         "toolkit."},
        {"runtime-compiler-incomplete",
         {"can't find libdevice directory|libdevice not found at|libnvvm cannot be found|missing libdevice file"},
         "The program compiles kernels as it runs, and does not find the toolkit's nvvm folder.",
         "Install the toolkit with nvcc, and name its folder: CUDA_HOME for Numba, "
         "XLA_FLAGS=--xla_gpu_cuda_data_dir=FOLDER for TensorFlow and JAX."},
    };
}

} // namespace cudagen::logs
