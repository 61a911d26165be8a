#pragma once

#include <cstddef>
#include <functional>

namespace cudagen {

/// Calls `work` for every index below `count` on up to `jobs` threads; 0 jobs means one for each core.
/// If calls throw, the exception of the lowest index is thrown again once all have ended.
void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

} // namespace cudagen
