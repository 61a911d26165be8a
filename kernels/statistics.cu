#include "statistics.h"

#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <stdexcept>

namespace {

// Thrust's algorithms take any function object that the GPU can call.
struct Larger {
    __host__ __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

} // namespace

// Thrust checks its own CUDA calls and launches, and throws if one fails.
Statistics compute_statistics(const std::vector<int>& values) {
    if (values.empty()) throw std::invalid_argument("compute_statistics: there are no values");
    const thrust::device_vector<int> device_values(values.begin(), values.end());

    Statistics statistics;
    // The sum has the type of its starting value, so a plain 0 would let it overflow.
    statistics.sum = thrust::reduce(device_values.begin(), device_values.end(), 0LL);
    statistics.maximum = thrust::reduce(device_values.begin(), device_values.end(), values.front(), Larger());
    return statistics;
}
