#pragma once

#include "generator/request.h"

namespace cudagen::generator {

/// Builds for the GPUs that were asked for, else for those that were found, else for a portable set.
/// Throws an Error if the toolkit or the code cannot serve one that was asked for.
std::vector<BuiltArchitecture> choose_architectures(const std::vector<WantedGpu>& asked, Version toolkit,
                                                    const Needs& needs, const std::vector<WantedGpu>& found,
                                                    Explanation& explanation);

/// "sm_75, sm_86 and PTX for newer GPUs".
std::string describe_architectures(const std::vector<BuiltArchitecture>& architectures);

} // namespace cudagen::generator
