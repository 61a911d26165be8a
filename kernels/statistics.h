#pragma once

#include <vector>

struct Statistics {
    long long sum;
    int maximum;
};

// Works on the GPU. Throws if there are no values, or if CUDA reports an error.
Statistics compute_statistics(const std::vector<int>& values);
