#pragma once

#include "linter/context.h"

/// Fixes that change many places at once, since the code is whole only when all of them have changed.
namespace cudagen::rewrites {

/// Each of these takes the findings that `removed-api` has made in the configuration, and gives those that it is
/// about a fix, or the reason why there is none.
void fix_texture_references(const RuleContext& context, const std::vector<Finding*>& findings);
void fix_warp_functions(const RuleContext& context, const std::vector<Finding*>& findings);
void fix_npp_calls(const RuleContext& context, const std::vector<Finding*>& findings);

} // namespace cudagen::rewrites
