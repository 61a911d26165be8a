#pragma once

#include "model/edit/edit_context.h"

#include <map>

namespace cudagen::edit {

/// Frees the solutions of project configurations that are being removed. A solution configuration that picked one
/// goes too if it builds nothing else; otherwise it picks the one that is kept, and does not build it.
void unmap_configurations(const std::map<const Configuration*, const Configuration*>& kept_by_removed,
                          EditContext& context);

/// Makes the solutions pick x64 wherever they pick a 32-bit configuration of the project.
void remap_to_x64(const Project& project, EditContext& context);

/// Carries out the intents that make a mapping pick another configuration, and returns the others.
Intents without_remappings(const Intents& intents, EditContext& context);

} // namespace cudagen::edit
