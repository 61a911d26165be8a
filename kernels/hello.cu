#include "hello.h"

#include "cuda_check.h"
#include "device_buffer.h"

#include <device_launch_parameters.h> // Tells IntelliSense about threadIdx and its kin.

#include <cstddef>
#include <cstdio>

namespace {

__global__ void hello_kernel(unsigned* numbers) {
    const unsigned number = blockIdx.x * blockDim.x + threadIdx.x;
    printf("Hello from thread %u of block %u\n", threadIdx.x, blockIdx.x);
    numbers[number] = number;
}

} // namespace

std::vector<unsigned> say_hello(unsigned blocks, unsigned threads_per_block) {
    std::vector<unsigned> numbers(static_cast<std::size_t>(blocks) * threads_per_block);
    DeviceBuffer<unsigned> device_numbers(numbers.size());

    hello_kernel<<<blocks, threads_per_block>>>(device_numbers.data());
    CUDA_CHECK(cudaGetLastError());
    // A launch returns at once, and the GPU's lines appear only when the host waits for it.
    CUDA_CHECK(cudaDeviceSynchronize());

    device_numbers.download(numbers.data());
    return numbers;
}
