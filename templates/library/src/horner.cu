#include "horner.cuh"

namespace @@identifier@@_gpu {

__device__ float horner(const float* coefficients, std::size_t count, float x) {
    float value = 0;
    for (std::size_t i = count; i > 0; --i)
        value = value * x + coefficients[i - 1];
    return value;
}

} // namespace @@identifier@@_gpu
