#include "cuda_check.h"
#include "statistics.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

bool run() {
    std::vector<int> values(1000000);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<int>(i * 31 % 100003) - 1000;

    const Statistics gpu = compute_statistics(values);
    const long long cpu_sum = std::accumulate(values.begin(), values.end(), 0LL);
    const int cpu_maximum = *std::max_element(values.begin(), values.end());

    std::cout << "GPU: sum " << gpu.sum << ", maximum " << gpu.maximum << '\n';
    std::cout << "CPU: sum " << cpu_sum << ", maximum " << cpu_maximum << '\n';
    const bool match = gpu.sum == cpu_sum && gpu.maximum == cpu_maximum;
    std::cout << (match ? "They match.\n" : "They differ.\n");
    return match;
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
