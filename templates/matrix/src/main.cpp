#include "cuda_check.h"
#include "matrix.h"

#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iomanip>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>

namespace {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// Small whole numbers multiply and add without rounding, so the CPU and the GPU have to agree exactly.
Matrix random_matrix(std::size_t rows, std::size_t columns, std::mt19937& engine) {
    std::uniform_int_distribution<int> distribution(-4, 4);
    Matrix matrix(rows, columns);
    for (float& value : matrix.values)
        value = static_cast<float>(distribution(engine));
    return matrix;
}

TimedMatrix copy_on_cpu(const Matrix& source) {
    TimedMatrix result = {Matrix(source.rows, source.columns), 0};
    const Clock::time_point start = Clock::now();
    result.matrix.values = source.values;
    result.milliseconds = milliseconds_since(start);
    return result;
}

TimedMatrix multiply_on_cpu(const Matrix& a, const Matrix& b) {
    TimedMatrix result = {Matrix(a.rows, b.columns), 0};
    const Clock::time_point start = Clock::now();
    for (std::size_t row = 0; row < a.rows; ++row)
        for (std::size_t k = 0; k < a.columns; ++k)
            for (std::size_t column = 0; column < b.columns; ++column)
                result.matrix(row, column) += a(row, k) * b(k, column);
    result.milliseconds = milliseconds_since(start);
    return result;
}

bool report(const char* name, const TimedMatrix& cpu, const TimedMatrix& gpu) {
    const bool match = cpu.matrix.values == gpu.matrix.values;
    std::cout << std::left << std::setw(10) << name << std::right << std::fixed << std::setprecision(3)
              << std::setw(10) << cpu.milliseconds << std::setw(10) << gpu.milliseconds
              << (match ? "  results match\n" : "  RESULTS DIFFER\n");
    return match;
}

bool run(std::size_t rows, std::size_t inner, std::size_t columns) {
    std::mt19937 engine;
    const Matrix a = random_matrix(rows, inner, engine);
    const Matrix b = random_matrix(inner, columns, engine);

    // A kernel's first launch also loads it, which would spoil the timing.
    copy_on_gpu(Matrix(1, 1));
    multiply_on_gpu(Matrix(1, 1), Matrix(1, 1));

    std::cout << rows << " x " << inner << " times " << inner << " x " << columns << "\n\n";
    std::cout << std::setw(20) << "CPU ms" << std::setw(10) << "GPU ms" << '\n';
    const bool copied = report("copy", copy_on_cpu(a), copy_on_gpu(a));
    const bool multiplied = report("multiply", multiply_on_cpu(a, b), multiply_on_gpu(a, b));
    return copied && multiplied;
}

std::size_t parse_size(const std::string& text) {
    if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos)
        throw std::invalid_argument("'" + text + "' is not a size");
    return std::stoul(text);
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 1 && argc != 4) throw std::invalid_argument("Give three sizes, ROWS INNER COLUMNS, or none.");
        if (!gpu_available()) {
            std::cerr << "No CUDA GPU was found.\n";
            return exit_no_gpu;
        }
        // None of the default sizes is a multiple of the tile's, so that the edges are tested too.
        const bool passed =
            argc == 4 ? run(parse_size(argv[1]), parse_size(argv[2]), parse_size(argv[3])) : run(500, 300, 700);
        return passed ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
