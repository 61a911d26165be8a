#pragma once

#include <cstddef>
#include <vector>

// Stored row after row.
struct Matrix {
    Matrix(std::size_t row_count, std::size_t column_count)
        : rows(row_count), columns(column_count), values(row_count * column_count) {}

    float& operator()(std::size_t row, std::size_t column) { return values[row * columns + column]; }
    float operator()(std::size_t row, std::size_t column) const { return values[row * columns + column]; }

    std::size_t rows;
    std::size_t columns;
    std::vector<float> values;
};

struct TimedMatrix {
    Matrix matrix;
    // For the computation alone.
    double milliseconds;
};

// Both throw if CUDA reports an error.
TimedMatrix copy_on_gpu(const Matrix& source);
TimedMatrix multiply_on_gpu(const Matrix& a, const Matrix& b);
