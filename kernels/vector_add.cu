#include "vector_add.h"

#include "cuda_check.h"
#include "device_buffer.h"

#include <device_launch_parameters.h> // Tells IntelliSense about threadIdx and its kin.

#include <cstddef>
#include <stdexcept>

namespace {

__global__ void add_kernel(const float* a, const float* b, float* sum, std::size_t size) {
    const std::size_t i = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    // The last block usually has more threads than there are elements left.
    if (i < size) sum[i] = a[i] + b[i];
}

} // namespace

std::vector<float> vector_add(const std::vector<float>& a, const std::vector<float>& b) {
    if (a.size() != b.size()) throw std::invalid_argument("vector_add: the vectors differ in size");
    const std::size_t size = a.size();
    std::vector<float> sum(size);
    if (size == 0) return sum; // A launch of no blocks is an error.

    DeviceBuffer<float> device_a(size);
    DeviceBuffer<float> device_b(size);
    DeviceBuffer<float> device_sum(size);
    device_a.upload(a.data());
    device_b.upload(b.data());

    const unsigned threads = 256;
    const unsigned blocks = static_cast<unsigned>((size + threads - 1) / threads);
    add_kernel<<<blocks, threads>>>(device_a.data(), device_b.data(), device_sum.data(), size);
    CUDA_CHECK(cudaGetLastError());

    device_sum.download(sum.data());
    return sum;
}
