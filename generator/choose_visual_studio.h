#pragma once

#include "generator/request.h"

namespace cudagen::generator {

/// Takes what was asked for, else an installed compiler that the toolkit accepts, else the newest that it accepts.
/// Throws an Error if the toolkit does not accept what was asked for.
VisualStudioSetup choose_visual_studio(const Request& request, Version version,
                                       const std::vector<InstalledCompiler>& installed, Explanation& explanation);

} // namespace cudagen::generator
