#include "@@identifier@@/polynomial.h"

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

const int exit_no_gpu = 77; // ctest shows it as skipped.

double evaluate_on_cpu(const std::vector<float>& coefficients, double x) {
    double value = 0;
    for (std::size_t power = 0; power < coefficients.size(); ++power)
        value += coefficients[power] * std::pow(x, static_cast<double>(power));
    return value;
}

bool matches_cpu(const char* name, const std::vector<float>& coefficients, std::size_t size) {
    std::vector<float> points(size);
    for (std::size_t i = 0; i < size; ++i)
        points[i] = 2 * static_cast<float>(i) / static_cast<float>(size) - 1;

    const std::vector<float> values = @@identifier@@_gpu::evaluate(coefficients, points);

    // The two round differently. Written this way round, the comparison also fails for NaN.
    const double tolerance = 1e-5;
    bool passed = values.size() == size;
    for (std::size_t i = 0; passed && i < size; ++i)
        passed = std::abs(values[i] - evaluate_on_cpu(coefficients, points[i])) <= tolerance;
    std::cout << (passed ? "passed: " : "FAILED: ") << name << '\n';
    return passed;
}

bool run() {
    bool passed = matches_cpu("no points", {1, 2}, 0);
    passed &= matches_cpu("no coefficients", {}, 10);
    passed &= matches_cpu("a constant", {7}, 1);
    passed &= matches_cpu("one point more than a block", {1, -2, 3}, 257);
    passed &= matches_cpu("many blocks", {0.5f, -1, 0.25f, 2, -0.75f}, 100000);
    return passed;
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
