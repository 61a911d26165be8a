#include "matrix.h"

#include "cuda_check.h"
#include "device_buffer.h"
#include "gpu_timer.h"

#include <device_launch_parameters.h> // Tells IntelliSense about threadIdx and its kin.

#include <algorithm>
#include <stdexcept>

namespace {

// A block is a square of this many threads a side. x runs along a row, so that neighbouring threads touch
// neighbouring addresses.
const unsigned tile = 16;

__global__ void copy_kernel(const float* source, float* copy, std::size_t rows, std::size_t columns) {
    const std::size_t column = static_cast<std::size_t>(blockIdx.x) * tile + threadIdx.x;
    if (column >= columns) return;
    for (std::size_t row = blockIdx.y * tile + threadIdx.y; row < rows; row += gridDim.y * tile)
        copy[row * columns + column] = source[row * columns + column];
}

// Each block works out a tile of the product. It walks along a and down b one pair of tiles at a time, and keeps
// them in shared memory, where each value that one thread has loaded serves a whole row or column of threads.
__global__ void multiply_kernel(const float* a, const float* b, float* product, std::size_t rows, std::size_t inner,
                                std::size_t columns) {
    __shared__ float a_tile[tile][tile];
    __shared__ float b_tile[tile][tile];
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    const std::size_t column = static_cast<std::size_t>(blockIdx.x) * tile + x;

    for (std::size_t top = blockIdx.y * tile; top < rows; top += gridDim.y * tile) {
        const std::size_t row = top + y;
        float sum = 0;
        for (std::size_t start = 0; start < inner; start += tile) {
            // Threads outside the matrices load zeros. They cannot leave, since all must reach the barriers.
            a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
            b_tile[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0;
            __syncthreads(); // The tiles are complete.
            for (unsigned k = 0; k < tile; ++k)
                sum += a_tile[y][k] * b_tile[k][x];
            __syncthreads(); // Nobody reads them any more.
        }
        if (row < rows && column < columns) product[row * columns + column] = sum;
    }
}

// A grid has at most 65535 blocks in y, so the kernels loop over any rows beyond those.
dim3 grid_for(const Matrix& result) {
    const std::size_t across = (result.columns + tile - 1) / tile;
    const std::size_t down = std::min<std::size_t>((result.rows + tile - 1) / tile, 65535);
    return dim3(static_cast<unsigned>(across), static_cast<unsigned>(down));
}

} // namespace

TimedMatrix copy_on_gpu(const Matrix& source) {
    TimedMatrix result = {Matrix(source.rows, source.columns), 0};
    if (source.values.empty()) return result;

    DeviceBuffer<float> device_source(source.values.size());
    DeviceBuffer<float> device_copy(source.values.size());
    device_source.upload(source.values.data());

    GpuTimer timer;
    copy_kernel<<<grid_for(source), dim3(tile, tile)>>>(device_source.data(), device_copy.data(), source.rows,
                                                        source.columns);
    CUDA_CHECK(cudaGetLastError());
    result.milliseconds = timer.elapsed_milliseconds();

    device_copy.download(result.matrix.values.data());
    return result;
}

TimedMatrix multiply_on_gpu(const Matrix& a, const Matrix& b) {
    if (a.columns != b.rows) throw std::invalid_argument("multiply_on_gpu: the sizes do not fit");
    TimedMatrix result = {Matrix(a.rows, b.columns), 0};
    if (a.values.empty() || b.values.empty()) return result;

    DeviceBuffer<float> device_a(a.values.size());
    DeviceBuffer<float> device_b(b.values.size());
    DeviceBuffer<float> device_product(result.matrix.values.size());
    device_a.upload(a.values.data());
    device_b.upload(b.values.data());

    GpuTimer timer;
    multiply_kernel<<<grid_for(result.matrix), dim3(tile, tile)>>>(device_a.data(), device_b.data(),
                                                                   device_product.data(), a.rows, a.columns, b.columns);
    CUDA_CHECK(cudaGetLastError());
    result.milliseconds = timer.elapsed_milliseconds();

    device_product.download(result.matrix.values.data());
    return result;
}
