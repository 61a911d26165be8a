#pragma once

#include "generator/request.h"

namespace cudagen::generator {

/// Fills in the defaults. Throws an Error that names the nearest thing that works if the request is impossible.
BuildSettings choose_settings(const Request& request, const Needs& needs, const Surroundings& surroundings,
                              Explanation& explanation);

/// The bare names of the libraries that `--libs` asks for. Throws an Error for one that the toolkit lacks.
std::vector<std::string> choose_libraries(const std::vector<std::string>& wanted, Version toolkit);

} // namespace cudagen::generator
