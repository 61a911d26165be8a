#include "statistics.h"

#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/reduce.h>

#include <stdexcept>

// Thrust checks its own CUDA calls and launches, and throws if one fails.
Statistics compute_statistics(const std::vector<int>& values) {
    if (values.empty()) throw std::invalid_argument("compute_statistics: there are no values");
    const thrust::device_vector<int> device_values(values.begin(), values.end());

    Statistics statistics;
    // The sum has the type of its starting value, so a plain 0 would let it overflow.
    statistics.sum = thrust::reduce(device_values.begin(), device_values.end(), 0LL);
    statistics.maximum = *thrust::max_element(device_values.begin(), device_values.end());
    return statistics;
}
