#include "cuda_check.h"
#include "hello.h"

#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

bool run() {
    const unsigned blocks = 2;
    const unsigned threads_per_block = 4;
    const std::vector<unsigned> numbers = say_hello(blocks, threads_per_block);

    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] != i) {
            std::cerr << "Thread " << i << " took itself for thread " << numbers[i] << ".\n";
            return false;
        }
    }
    std::cout << "Hello from the CPU: all " << numbers.size() << " threads answered.\n";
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
