#include "workflows/logs/causes/families.h"

#include <cstdlib>

namespace cudagen::logs {
namespace {

bool advise_on_host_function(Clue& clue) {
    const std::string function = clue.quoted();
    if (has_any(function, "basic_ostream|std::cout|std::cerr|std::endl"))
        return clue.tell("A kernel uses a C++ stream such as std::cout, which exists only on the host.",
                         "Print with printf, from <cstdio>, and call cudaDeviceSynchronize() after the launch.");
    if (has_any(function, "std::vector|std::basic_string|std::__cxx11|std::map|device_vector|vector_base"))
        return clue.tell("Device code uses a container that works only on the host.",
                         "Pass the kernel a pointer to device memory and a length. For a thrust::device_vector v, "
                         "that is thrust::raw_pointer_cast(v.data()).");
    if (function.starts_with("cudaDeviceSynchronize"))
        return clue.tell("A kernel calls cudaDeviceSynchronize, which device code cannot do since CUDA 12.0.",
                         "Move what needs the child's results into a kernel of its own, and launch that into the "
                         "stream cudaStreamTailLaunch.");
    if (equals_any(leading_word(function), "rand|srand|random"))
        return clue.tell("Device code calls rand, which exists only on the host.",
                         "Use curand_init and curand_uniform, from <curand_kernel.h>.");
    if (function.starts_with("std::"))
        return clue.tell(fmt::format("Device code calls {}, which exists only on the host.", function),
                         "Use CUDA's own function, such as sqrtf or min, or the one in cuda::std from <cuda/std/...>. "
                         "Give a math function float or double arguments, not integers.");
    return true;
}

bool tell_sizes(Clue& clue) {
    const std::string& message = clue.diagnostic.message;
    const auto hexadecimal = [&](std::string_view lead) {
        return std::strtoull(std::string(leading_word(text_after(message, lead))).c_str(), nullptr, 16);
    };
    const auto used = hexadecimal("data (0x");
    const auto most = hexadecimal(", 0x");
    return used <= most || most == 0 ||
           clue.tell(fmt::format("A kernel declares {} bytes of __shared__ memory, and the limit is {}.", used, most));
}

} // namespace

Signatures device_code_signatures() {
    return {
        {"thrust-in-host-file",
         {"ptx_helper_functions.h & __cvta_ & not declared", "triple_chevron_launch.h & expected primary-expression"},
         "nvcc was given a C++ file that includes Thrust or CUB, which fails from CUDA 12.8 on.",
         "Give the file the ending .cu. If it only holds Thrust's containers, #undef __NVCC__ at its top will do.",
         "thrust-in-host-file"},
        {"msvc-unsupported",
         {"'__floorf'|'__ceilf'|'__copysignf'|'__roundf'|'__truncf' & in device c|calling a __host__ function"},
         "This Visual Studio's <cmath> uses built-in functions that the toolkit's nvcc does not know: the compiler is "
         "newer than the toolkit.",
         "Use a newer toolkit, or write floorf, ceilf and so on in device code.",
         "host-compiler-unsupported"},
        {"host-function-in-kernel",
         {"cannot use an entity undefined in device code"},
         "Device code uses a function or a variable that exists only on the host.",
         "Look at what the line names. Write __host__ __device__ before a function; pass a variable as an argument."},
        {"host-function-in-kernel",
         {"calling a __host__ function|calling a host function"},
         "Device code calls a function that is compiled only for the host.",
         "If the function is yours, write __host__ __device__ before it, and define it where this file sees it.",
         "",
         advise_on_host_function},
        {"device-function-on-host",
         {"calling a __device__ function & from a __host__"},
         "Host code calls a __device__ function, which runs only on the GPU.",
         "Write __host__ __device__ before the function, or call it from a kernel."},
        {"host-variable-in-kernel",
         {"is undefined in device code"},
         "Device code uses a variable that lives in the host's memory.",
         "Pass its value to the kernel as an argument, or declare it __constant__ or __device__."},
        {"kernel-not-launched",
         {"a __global__ function call must be configured", "call to global function & not configured"},
         "A kernel is called like a plain function.",
         "Launch it: kernel<<<blocks, threads>>>(arguments). If it is a helper for other kernels, mark it __device__."},
        {"launch-of-plain-function",
         {"function call cannot be configured"},
         "<<<...>>> is used on a function that is no kernel.",
         "Write __global__ before the function, in its declaration too."},
        {"kernel-declaration",
         {"must have a void return type|must have void return type"},
         "A kernel cannot return a value.",
         "Make it void, and let it write its result through a pointer to device memory."},
        {"kernel-declaration",
         {"__global__ function & cannot be a member function", "illegal combination of memory qualifiers"},
         "A kernel cannot be a member of a class, nor be marked __host__ or __device__ as well.",
         "Make it a free __global__ function, and launch it from the member function."},
        {"shared-memory-too-large",
         {"uses too much shared data"},
         "A kernel declares more __shared__ memory than the 48 KiB that are allowed.",
         "Make the arrays smaller. Or declare one as 'extern __shared__', pass its size as the launch's third value, "
         "and allow that size with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize.",
         "shared-memory-too-large",
         tell_sizes},
        {"shared-memory-declaration",
         {"variable length array cannot have static storage", "expression must have a constant value & +shared"},
         "The size of a __shared__ array has to be known when it is compiled.",
         "Use a constexpr size. Or write 'extern __shared__ float a[];' and pass the bytes as the launch's third "
         "value."},
        {"shared-memory-declaration",
         {"initializer not allowed for __shared__"},
         "A __shared__ variable cannot have an initial value.",
         "Let one thread assign it, then call __syncthreads()."},
        {"constant-memory-too-large",
         {"uses too much global constant data"},
         "The file's __constant__ variables take more than the 64 KiB that there are.",
         "Declare the large ones __device__ instead."},
        {"kernel-arguments-too-large",
         {"formal parameter space overflowed|uses too much parameter space"},
         "A kernel's arguments are larger than a launch can carry.",
         "Copy the large one to device memory, and pass a pointer to it."},
        {"device-variable-initializer",
         {"dynamic initialization is not supported for"},
         "A __device__, __constant__ or __shared__ variable has a constructor or an initial value that would have to "
         "run.",
         "Give it a constant value, or a type with an empty constructor, and fill it with cudaMemcpyToSymbol."},
        {"exception-in-kernel",
         {"device code does not support exception handling"},
         "Device code cannot throw or catch.",
         "Report the failure through a flag in device memory, or use assert."},
        {"cuda-in-host-file",
         {"=unknown_name & "
          "@threadidx|blockidx|blockdim|griddim|__global__|__device__|__host__|__shared__|__syncthreads & !.cu(",
          "c3861 & 'atomicadd'", "c2059 & '<' & ~cuda|nvcc", "expected primary-expression before '<' token & ~<<<"},
         "The host compiler was given CUDA code, which only nvcc understands. nvcc too hands a .cpp or .c file to the "
         "host compiler.",
         "Move kernels and launches into a .cu file that is compiled as CUDA, and call them through a plain function.",
         "cuda-in-host-file cu-not-compiled"},
        {"cuda-in-host-file",
         {".cu: file format not recognized|.cu: file not recognized"},
         "A .cu file was given to the host compiler, which takes it for an object file.",
         "Compile it with nvcc.",
         "cu-not-compiled"},
        {"cuda-in-host-file",
         {"unimplemented for this system & static assert"},
         "The host compiler was given a Thrust algorithm that runs on the GPU, which only nvcc can compile.",
         "Move the call into a .cu file.",
         "cuda-in-host-file"},
        {"lambda-restriction",
         {"enclosing parent function & lambda", "extended & lambda cannot"},
         "nvcc limits where a __device__ lambda may stand: not in a private member, a constructor or a function with "
         "an auto result, and it cannot capture by reference.",
         "Move it to a public or free function and capture by value, or write a struct with a __device__ operator()."},
        {"register-limit",
         {"with max regcount of & calls function"},
         "A kernel is limited to fewer registers than a function that it calls uses.",
         "Give all files the same -maxrregcount, or make the function inline in a header."},
        {"api-too-new",
         {"variable cannot be marked constexpr"},
         "This nvcc is too old for a constexpr __device__ variable.",
         "Use a newer toolkit, and check with 'nvcc --version' that the build does; or write const in its place."},
    };
}

} // namespace cudagen::logs
