#pragma once

#include "project/model.h"

#include <string>
#include <string_view>

namespace cudagen {

/// The cause of an unknown value, for the end of a sentence. If it is a variable, the `-D` that settles it follows.
std::string cause_with_remedy(std::string_view cause, BuildSystem build_system);

} // namespace cudagen
