#pragma once

#include "generator/cmake/script.h"
#include "generator/convert/converted_target.h"

#include <set>

namespace cudagen::generator {

/// `shared_files` are those that another target of the same CMakeLists.txt builds too, and whose own settings must
/// therefore name this target.
void write_converted_target(CMakeScript& script, const ConvertedTarget& target,
                            const std::set<std::string>& shared_files);

} // namespace cudagen::generator
