#include "@@identifier@@/polynomial.h"

#include "cuda_check.h"
#include "device_buffer.h"
#include "horner.cuh"

#include <device_launch_parameters.h> // Tells IntelliSense about threadIdx and its kin.

#include <cstddef>

namespace @@identifier@@_gpu {
namespace {

// horner() is compiled in another file. Relocatable device code is what lets a kernel call it.
__global__ void evaluate_kernel(const float* coefficients, std::size_t count, const float* points, float* values,
                                std::size_t size) {
    const std::size_t i = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < size) values[i] = horner(coefficients, count, points[i]);
}

} // namespace

bool available() { return gpu_available(); }

std::vector<float> evaluate(const std::vector<float>& coefficients, const std::vector<float>& points) {
    const std::size_t size = points.size();
    std::vector<float> values(size);
    if (size == 0 || coefficients.empty()) return values;

    DeviceBuffer<float> device_coefficients(coefficients.size());
    DeviceBuffer<float> device_points(size);
    DeviceBuffer<float> device_values(size);
    device_coefficients.upload(coefficients.data());
    device_points.upload(points.data());

    const unsigned threads = 256;
    const unsigned blocks = static_cast<unsigned>((size + threads - 1) / threads);
    evaluate_kernel<<<blocks, threads>>>(device_coefficients.data(), coefficients.size(), device_points.data(),
                                         device_values.data(), size);
    CUDA_CHECK(cudaGetLastError());

    device_values.download(values.data());
    return values;
}

} // namespace @@identifier@@_gpu
