#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace @@identifier@@_gpu {

// The value of a polynomial at x, by Horner's rule.
__device__ float horner(const float* coefficients, std::size_t count, float x);

} // namespace @@identifier@@_gpu
