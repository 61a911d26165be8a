#pragma once

#include <vector>

// Adds two vectors of the same size on the GPU. Throws if CUDA reports an error.
std::vector<float> vector_add(const std::vector<float>& a, const std::vector<float>& b);
