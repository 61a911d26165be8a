#pragma once

#include <vector>

namespace @@identifier@@_gpu {

// Whether there is a GPU to work on. Throws if there is one that cannot be used.
bool available();

// The polynomial's value at each point. The coefficients start with the constant: {1, 0, 3} is 1 + 3x^2.
// Throws if CUDA reports an error.
std::vector<float> evaluate(const std::vector<float>& coefficients, const std::vector<float>& points);

} // namespace @@identifier@@_gpu
