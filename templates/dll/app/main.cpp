#include "@@identifier@@_api.h"

#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <vector>

int main() {
    const int exit_no_gpu = 77; // ctest shows it as skipped.
    const std::size_t size = 100003;
    std::vector<float> x(size);
    std::vector<float> y(size, 1);
    for (std::size_t i = 0; i < size; ++i)
        x[i] = static_cast<float>(i);

    const int status = @@identifier@@_saxpy(2, x.data(), y.data(), size);
    if (status != @@IDENTIFIER@@_SUCCEEDED) {
        std::cerr << @@identifier@@_last_error() << '\n';
        return status == @@IDENTIFIER@@_NO_GPU ? exit_no_gpu : EXIT_FAILURE;
    }

    // These results are exact in a float. Results that are rounded need a tolerance instead.
    for (std::size_t i = 0; i < size; ++i) {
        if (y[i] != 2 * x[i] + 1) {
            std::cerr << "Element " << i << " is " << y[i] << ", but should be " << 2 * x[i] + 1 << ".\n";
            return EXIT_FAILURE;
        }
    }
    std::cout << "The library computed " << size << " values on the GPU, and all match the CPU.\n";
    return EXIT_SUCCESS;
}
