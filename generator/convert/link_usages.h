#pragma once

#include "generator/convert/target_context.h"

namespace cudagen::generator {

/// The targets, libraries, folders and options of one configuration's link.
std::vector<Usage> link_usages(const Variant& variant, TargetContext& context);

/// Whether the project itself names the runtime's DLL, and not the static library before it.
bool links_shared_runtime(const Target& target);

} // namespace cudagen::generator
