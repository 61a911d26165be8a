#pragma once

#include <vector>

// Lets every thread of the grid print a line, and returns the number that each worked out for itself.
// Throws if CUDA reports an error.
std::vector<unsigned> say_hello(unsigned blocks, unsigned threads_per_block);
