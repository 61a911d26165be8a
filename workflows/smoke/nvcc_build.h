#pragma once

#include "workflows/smoke/smoke_result.h"

namespace cudagen::smoke {

/// The names of the source and of the program in the scratch folder.
inline constexpr std::string_view test_source_name = "smoke_test.cu";
inline constexpr std::string_view test_program_name = "smoke_test";

/// The nvcc call that builds the test in `scratch`, with the build's architectures and as many of its subject's
/// settings as are safe. Adds notes on the rest. Throws an Error if Windows has no compiler for nvcc.
Invocation plan_nvcc_build(const Host& host, const std::string& scratch, Build& build);

} // namespace cudagen::smoke
