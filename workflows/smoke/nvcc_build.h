#pragma once

#include "machine/installed_tools.h"
#include "machine/visual_studio.h"
#include "workflows/smoke/smoke.h"

namespace cudagen::smoke {

/// Sets `build.architectures` to those of the options, else of the subject, else of the GPUs, else to the
/// toolkit's default, and adds a note for each that it has to change.
void choose_architectures(const Options& options, const std::vector<Gpu>& gpus, Build& build);

/// The names of the source and of the program in the scratch folder.
inline constexpr std::string_view test_source_name = "smoke_test.cu";
inline constexpr std::string_view test_program_name = "smoke_test";

/// Outside a developer prompt, nvcc has to be shown cl.exe; it then sets up the rest of the environment itself.
void show_msvc_to_nvcc(const Host& host, const InstalledMsvc& msvc, Invocation& nvcc);
/// A project may pick among the compilers on PATH, but may not name a program of its own. Empty if it does.
std::string installed_compiler_named(const Host& host, const std::vector<InstalledTool>& installed,
                                     const std::string& named);

/// The nvcc call that builds the test in `scratch`, with the build's architectures and as many of its subject's
/// settings as are safe. Adds notes on the rest. Throws an Error if Windows has no compiler for nvcc.
Invocation plan_nvcc_build(const Host& host, const std::string& scratch, Build& build);

} // namespace cudagen::smoke
