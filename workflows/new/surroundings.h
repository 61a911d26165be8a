#pragma once

#include "generator/request.h"
#include "machine/host.h"

namespace cudagen {

/// Looks only for what the request leaves open, since asking nvcc and the driver takes time.
generator::Surroundings survey_surroundings(const Host& host, const generator::Request& request);

} // namespace cudagen
