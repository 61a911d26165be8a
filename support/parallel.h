#pragma once

#include <cstddef>
#include <functional>

namespace cudagen {

/// How many threads `jobs` stands for.
std::size_t thread_count(int jobs);

/// Calls `work` for every index below `count` on up to `jobs` threads; 0 jobs means one for each core.
/// Once a call throws, later ones may be left out, and the exception of the lowest index is thrown again.
void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

} // namespace cudagen
