#pragma once

#include "workflows/smoke/smoke_result.h"

namespace cudagen::smoke {

/// How many checks kernels/smoke_test.cu runs on each GPU.
inline constexpr std::size_t checks_per_gpu = 6;

/// Reads what kernels/smoke_test.cu prints, and skips all other lines.
TestOutput parse_test_output(std::string_view text);

} // namespace cudagen::smoke
