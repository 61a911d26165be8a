#pragma once

#include "generator/convert/target_context.h"

namespace cudagen::generator {

/// Carries over what CMake sets for a whole target: architectures, standards, runtimes and relocatable code.
void convert_target_properties(TargetContext& context);

} // namespace cudagen::generator
