#pragma once

#include "project/edit/rewrite.h"

namespace cudagen::edit {

/// For an entry such as `compute_${sm}` or `sm_$(Sm)`: removes or replaces the number where the variable gets it,
/// if that is written out in the same file or the project's own.
std::optional<Rewrite> rewrite_architecture_variable(const Intent& intent, EditContext& context);

} // namespace cudagen::edit
