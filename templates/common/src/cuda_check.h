#pragma once

#include <cuda_runtime.h>

#include <sstream>
#include <stdexcept>

// Throws if a CUDA call fails. Wrap every call in it. A launch returns nothing, so follow each with
// CUDA_CHECK(cudaGetLastError()): nothing else reports that the GPU refused the kernel.
#define CUDA_CHECK(call) cuda_check((call), #call, __FILE__, __LINE__)

inline void cuda_check(cudaError_t status, const char* call, const char* file, int line) {
    if (status == cudaSuccess) return;
    std::ostringstream message;
    message << file << ':' << line << ": " << call << " failed: " << cudaGetErrorString(status);
    throw std::runtime_error(message.str());
}

// False without a GPU or a driver. Other trouble, such as a driver that is too old, throws.
inline bool gpu_available() {
    int driver_version = 0;
    CUDA_CHECK(cudaDriverGetVersion(&driver_version));
    if (driver_version == 0) return false;

    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorNoDevice) return false;
    cuda_check(status, "cudaGetDeviceCount", __FILE__, __LINE__);
    return count > 0;
}

// The exit code of a program that found no GPU. ctest shows it as skipped.
const int exit_no_gpu = 77;
