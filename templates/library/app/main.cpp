#include "@@identifier@@/polynomial.h"

#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

const int exit_no_gpu = 77; // ctest shows it as skipped.

bool run() {
    const std::vector<float> points = {0, 1, 2, 3};
    const std::vector<float> values = @@identifier@@_gpu::evaluate({1, 0, 3}, points);

    bool match = true;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const float x = points[i];
        const float expected = 1 + 3 * x * x;
        std::cout << "1 + 3 * " << x << "^2 is " << values[i] << " on the GPU and " << expected << " on the CPU\n";
        match = match && values[i] == expected;
    }
    return match;
}

} // namespace

int main() {
    try {
        if (!@@identifier@@_gpu::available()) {
            std::cerr << "No CUDA GPU was found.\n";
            return exit_no_gpu;
        }
        return run() ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
