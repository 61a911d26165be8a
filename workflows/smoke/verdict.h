#pragma once

#include "support/system/process.h"
#include "workflows/smoke/smoke.h"

namespace cudagen::smoke {

/// The exit code by which compute-sanitizer tells of its own findings.
inline constexpr int sanitizer_exit_code = 86;

/// `tool` is "nvcc", "CMake" or "MSBuild".
Verdict judge_failed_build(std::string_view tool, const ProcessResult& process);

/// It passes only if the program says so and has shown every check on at least one GPU. Paths in the message are
/// as seen from `folder`.
Verdict judge_run(const Build& build, const TestOutput& output, const ProcessResult& process, const Host& host,
                  std::string_view folder);

/// Reads what kernels/smoke_test.cu prints, and skips all other lines.
TestOutput parse_test_output(std::string_view text);

} // namespace cudagen::smoke
