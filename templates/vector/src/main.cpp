#include "cuda_check.h"
#include "vector_add.h"

#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

bool run() {
    const std::size_t size = 1000003;
    std::vector<float> a(size);
    std::vector<float> b(size);
    for (std::size_t i = 0; i < size; ++i) {
        a[i] = static_cast<float>(i);
        b[i] = static_cast<float>(i % 7) + 0.5f;
    }

    const std::vector<float> sum = vector_add(a, b);

    // These sums are exact in a float. Results that are rounded need a tolerance instead.
    for (std::size_t i = 0; i < size; ++i) {
        if (sum[i] != a[i] + b[i]) {
            std::cerr << "Element " << i << " is " << sum[i] << ", but should be " << a[i] + b[i] << ".\n";
            return false;
        }
    }
    std::cout << "Added " << size << " numbers on the GPU, and all match the CPU.\n";
    return true;
}

} // namespace

int main() {
    try {
        if (!gpu_available()) {
            std::cerr << "No CUDA GPU was found.\n";
            return exit_no_gpu;
        }
        return run() ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
