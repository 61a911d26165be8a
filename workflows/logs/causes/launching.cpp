#include "workflows/logs/causes/families.h"

namespace cudagen::logs {

Signatures launch_signatures() {
    return {
        {"launch-limits",
         {"invalid configuration argument|cudaerrorinvalidconfiguration"},
         "A kernel was launched with a grid or block that is empty or too large.",
         "Keep a block within 1,024 threads, a grid's y and z within 65,535, and every dimension above zero.",
         "launch-limits"},
        {"launch-resources",
         {"too many resources requested for launch|cudaerrorlaunchoutofresources|cuda_error_launch_out_of_resources"},
         "The kernel needs more registers than a block of this size can have.",
         "Use smaller blocks, or __launch_bounds__."},
        {"illegal-address",
         {"an illegal memory access was encountered|cudaerrorillegaladdress|cuda_error_illegal_address|unspecified "
          "launch failure|cudaerrorlaunchfailure|cuda_error_launch_failed|invalid __global__ |invalid __shared__ "},
         "A kernel read or wrote memory that is not its own: past the end of a buffer, or through a host pointer. The "
         "call that reports it is only the next one after the kernel.",
         "Build with -lineinfo and run the program under compute-sanitizer, which names the line.",
         "wrong-memory-space missing-bounds-check copy-size"},
        {"misaligned-address",
         {"misaligned address|cudaerrormisalignedaddress & cuda|gpu"},
         "A kernel used a pointer that is not a multiple of its type's size, often after a cast to float4 or double.",
         "Build with -lineinfo and run the program under compute-sanitizer, which names the line."},
        {"device-assert",
         {"device-side assert triggered|cudaerrorassert"},
         "An assert in a kernel failed, most often a check of an index.",
         "Look above for the line that says 'Assertion ... failed'. With CUDA_LAUNCH_BLOCKING=1 the error comes from "
         "the launch itself."},
        {"invalid-symbol",
         {"invalid device symbol|cudaerrorinvalidsymbol"},
         "A call such as cudaMemcpyToSymbol was given something other than a __device__ or __constant__ variable, or "
         "the program has no code for this GPU.",
         "Pass the variable itself, without & or quotes, and check that the build has your GPU's architecture.",
         "arch-misses-gpu"},
        {"out-of-memory",
         {"cudaerrormemoryallocation|cuda_error_out_of_memory", "out of memory & cuda|gpuassert|.cu:",
          "failed to allocate device memory", "cufft_alloc_failed|cusparse_status_alloc_failed"},
         "The GPU has too little free memory.",
         "nvidia-smi shows what uses it. Check the sizes, and that each allocation is freed.",
         "device-memory-leak"},
        {"watchdog",
         {"the launch timed out and was terminated|cudaerrorlaunchtimeout"},
         "A kernel ran longer than the display's watchdog allows, about two seconds on Windows.",
         "Split the work into shorter launches."},
        {"invalid-argument",
         {"invalid argument & cuda|gpuassert|.cu & !nvcc|.h", "cudaerrorinvalidvalue"},
         "A CUDA call was given a value that it cannot take. For a copy, that is a pointer that was not allocated, the "
         "wrong direction or too large a size. For a launch, it is more shared memory or threads than are allowed.",
         "Check the result of every call, to find the first that fails; compute-sanitizer names it too.",
         "copy-direction copy-size launch-limits"},
        {"library-cannot-start",
         {"cublas_status_not_initialized|cublas_status_alloc_failed|cudnn_status_not_initialized|cudnn_status_alloc_"
          "failed",
          "could not create cudnn handle"},
         "The library could not start. Usually the GPU's memory is full, an earlier kernel has failed, or the library "
         "does not fit the driver.",
         "Look at nvidia-smi while the program runs, and run it with CUDA_LAUNCH_BLOCKING=1; 'cudagen doctor' checks "
         "the driver."},
        {"not-supported-here",
         {"operation not supported & cuda|gpuassert", "cudaerrornotsupported|cuda_error_not_supported"},
         "This GPU, driver or system lacks the feature that the call needs. Windows, WSL, Jetson and virtual GPUs each "
         "lack some, such as IPC or memory pools.",
         "Find the call, and ask cudaDeviceGetAttribute for its feature before you make it."},
        {"library-kernel-failed",
         {"cublas_status_execution_failed|cudnn_status_execution_failed|cudnn_status_internal_error|cufft_internal_"
          "error|curand_status_launch_failure|cusolver_status_internal_error",
          "cublas_status_success (13 vs. 0)|cublas_status_success (14 vs. 0)"},
         "One of the library's kernels failed. Usually the library is older than the GPU, memory is short, or an "
         "earlier kernel has left an error.",
         "Check that the library's CUDA version supports your GPU, and run with CUDA_LAUNCH_BLOCKING=1 to find the "
         "first failure."},
        {"invalid-handle",
         {"invalid resource handle|cudaerrorinvalidresourcehandle"},
         "A stream or event was never created or recorded, is already destroyed, or belongs to another GPU.",
         "Create it after cudaSetDevice, and use it on that GPU only."},
        {"illegal-instruction",
         {"an illegal instruction was encountered|cudaerrorillegalinstruction|cuda_error_illegal_instruction"},
         "A kernel ran an instruction that is not valid there: one that the GPU lacks, a trap, or a warp or barrier "
         "function with the wrong threads. Faulty hardware causes it too.",
         "Build for this GPU's architecture with -lineinfo, and run the program under compute-sanitizer, also with "
         "--tool synccheck."},
        {"launch-limits",
         {"too many blocks in cooperative launch|cudaerrorcooperativelaunchtoolarge"},
         "A cooperative launch has more blocks than the GPU can hold at once.",
         "Take the number of blocks from cudaOccupancyMaxActiveBlocksPerMultiprocessor, times the number of "
         "multiprocessors."},
        {"copy-arguments",
         {"invalid pitch argument|invalid copy direction for "
          "memcpy|cudaerrorinvalidpitchvalue|cudaerrorinvalidmemcpydirection"},
         "A copy has its arguments in the wrong order or unit: the destination comes first, and widths and pitches are "
         "in bytes.",
         "Compare the call with its declaration. A pitch is at least the width, and cudaMemcpyDefault finds the "
         "direction.",
         "copy-direction"},
        {"invalid-pointer",
         {"invalid device pointer|cudaerrorinvaliddevicepointer"},
         "A call such as cudaFree got a pointer that cudaMalloc did not give, or that was freed already.",
         "Free each allocation once, by the pointer that it returned. An object that frees in its destructor must not "
         "be copied.",
         "wrong-memory-space"},
        {"context-missing",
         {"invalid device context|context is destroyed|cuda_error_invalid_context|cuda_error_context_is_destroyed"},
         "This thread has no CUDA context, or its context was destroyed. A context belongs to the thread that made it "
         "current.",
         "Make the context current in each thread that uses it (cuCtxSetCurrent or cudaSetDevice), and destroy it "
         "last."},
        {"call-after-exit",
         {"driver shutting down|cudaerrorcudartunloading|cuda_error_deinitialized"},
         "CUDA was called while the program was ending, usually by the destructor of a global or static object. If "
         "another error ended the program, that one is the cause.",
         "Free device memory before main returns, and keep device_vectors out of global variables."},
        {"stream-capture",
         {"operation not permitted when stream is capturing|previous error during capture|cudaerrorstreamcapture"},
         "While a CUDA graph was being captured, the program did something that a graph cannot hold, such as waiting, "
         "allocating or using the default stream.",
         "Move that call out of the capture, or switch the program's use of graphs off."},
        {"peer-access",
         {"peer access is not supported between|peer mapping resources exhausted|cudaerrorpeeraccessunsupported"},
         "These GPUs cannot reach each other's memory directly.",
         "Ask cudaDeviceCanAccessPeer first, and copy with cudaMemcpyPeer; or use one GPU with "
         "CUDA_VISIBLE_DEVICES=0."},
        {"hardware-fault",
         {"uncorrectable ecc error|uncorrectable nvlink error|cudaerroreccuncorrectable|gpu has fallen off the bus|gpu "
          "is lost"},
         "The GPU reports a fault of its hardware.",
         "Restart the machine, and look at 'nvidia-smi -q'. If it comes back, use another card and tell whoever keeps "
         "the machine."},
        {"kernel-not-found",
         {"named symbol not found|cudaerrorsymbolnotfound|cuda_error_not_found"},
         "The GPU code that was loaded has no kernel or variable of that name. Either it was built for other GPUs, or "
         "the name is a C++ one, which the compiler changes.",
         "Build for this GPU's architecture. Declare a kernel that is looked up by name extern \"C\".",
         "arch-misses-gpu"},
        {"library-refuses-arguments",
         {"cublas_status_not_supported|cudnn_status_not_supported|cusparse_status_not_supported"},
         "The library has no kernel for this combination of types, sizes and GPU. bfloat16 and TF32, for one, need "
         "sm_80.",
         "Try float and a smaller size. Otherwise use a version of the library that was made for your GPU."},
        {"library-refuses-arguments",
         {"cublas_status_invalid_value|cudnn_status_bad_param|cusparse_status_invalid_value|cusolver_status_invalid_"
          "value|cufft_invalid_size",
          "on entry to & had an illegal value"},
         "The library refuses an argument, such as a size of zero or a leading dimension that is too small. Libraries "
         "from two CUDA versions in one program cause it too.",
         "Check the sizes; cuBLAS stores matrices by columns. If they are right, take other toolkits out of "
         "LD_LIBRARY_PATH."},
    };
}

} // namespace cudagen::logs
