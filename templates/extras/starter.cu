#include "@@header@@"

#include <cuda_runtime.h>
#include <device_launch_parameters.h> // Tells IntelliSense about threadIdx and its kin.

#include <cstdio>

// Leaves the function if a CUDA call fails. Wrap every call in it. A launch returns nothing, so follow each with
// RETURN_IF_CUDA_FAILS(cudaGetLastError()): nothing else reports that the GPU refused the kernel.
#define RETURN_IF_CUDA_FAILS(call)                                                                          \
    do {                                                                                                    \
        const cudaError_t status = (call);                                                                  \
        if (status != cudaSuccess) {                                                                        \
            std::fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(status)); \
            return status;                                                                                  \
        }                                                                                                   \
    } while (false)

namespace {

__global__ void scale_kernel(float* values, size_t size, float factor) {
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    // The last block usually has more threads than there are elements left.
    if (i < size) values[i] *= factor;
}

cudaError_t scale_through(float* device_values, float* values, size_t size, float factor) {
    const size_t bytes = size * sizeof(float);
    RETURN_IF_CUDA_FAILS(cudaMemcpy(device_values, values, bytes, cudaMemcpyHostToDevice));

    const unsigned threads = 256;
    const unsigned blocks = static_cast<unsigned>((size + threads - 1) / threads);
    scale_kernel<<<blocks, threads>>>(device_values, size, factor);
    RETURN_IF_CUDA_FAILS(cudaGetLastError());

    // This waits for the kernel, and so also reports a fault in it.
    RETURN_IF_CUDA_FAILS(cudaMemcpy(values, device_values, bytes, cudaMemcpyDeviceToHost));
    return cudaSuccess;
}

} // namespace

int @@identifier@@_scale(float* values, size_t size, float factor) {
    if (size == 0) return cudaSuccess; // A launch of no blocks is an error.

    float* device_values = 0;
    RETURN_IF_CUDA_FAILS(cudaMalloc(&device_values, size * sizeof(float)));
    const cudaError_t result = scale_through(device_values, values, size, factor);
    RETURN_IF_CUDA_FAILS(cudaFree(device_values));
    return result;
}
