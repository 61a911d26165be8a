#include "@@identifier@@_api.h"

#include "cuda_check.h"
#include "device_buffer.h"

#include <device_launch_parameters.h> // Tells IntelliSense about threadIdx and its kin.

#include <cstddef>
#include <cstdio>
#include <exception>
#include <stdexcept>

namespace {

// A fixed buffer, so that reporting an error cannot throw another.
thread_local char last_error[512];

int fail(int status, const char* message) {
    std::snprintf(last_error, sizeof last_error, "%s", message);
    return status;
}

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t size) {
    const std::size_t i = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < size) y[i] = a * x[i] + y[i];
}

void saxpy(float a, const float* x, float* y, std::size_t size) {
    if (size == 0) return;
    if (x == nullptr || y == nullptr) throw std::invalid_argument("x and y must not be null");

    DeviceBuffer<float> device_x(size);
    DeviceBuffer<float> device_y(size);
    device_x.upload(x);
    device_y.upload(y);

    const unsigned threads = 256;
    const unsigned blocks = static_cast<unsigned>((size + threads - 1) / threads);
    saxpy_kernel<<<blocks, threads>>>(a, device_x.data(), device_y.data(), size);
    CUDA_CHECK(cudaGetLastError());

    device_y.download(y);
}

} // namespace

// An exception must never leave a C function: the caller may be written in any language.
int @@identifier@@_saxpy(float a, const float* x, float* y, size_t size) {
    try {
        if (!gpu_available()) return fail(@@IDENTIFIER@@_NO_GPU, "No CUDA GPU was found.");
        saxpy(a, x, y, size);
        return @@IDENTIFIER@@_SUCCEEDED;
    } catch (const std::exception& error) {
        return fail(@@IDENTIFIER@@_FAILED, error.what());
    }
}

const char* @@identifier@@_last_error(void) { return last_error; }
