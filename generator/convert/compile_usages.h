#pragma once

#include "generator/convert/target_context.h"

namespace cudagen::generator {

/// The include folders, definitions and options of one source, less what CMake supplies by itself or takes from
/// target properties.
std::vector<Usage> compile_usages(const Source& source, const Variant& variant, TargetContext& context);

} // namespace cudagen::generator
