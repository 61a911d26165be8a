#pragma once

#include "formats/visual_studio/msbuild/evaluation/evaluation.h"

namespace cudagen::msbuild {

/// Evaluates an ItemDefinitionGroup. Where `stands_for` is given, the values count as its defaults.
void define_items(Evaluation& evaluation, const xml::Element& group, const Doubt& doubt,
                  const std::optional<Origin>& stands_for);

/// Evaluates ItemGroups, in order, into the evaluation's items. Each comes with the doubt of what encloses it.
void evaluate_items(Evaluation& evaluation, const std::vector<std::pair<const xml::Element*, Doubt>>& groups);

} // namespace cudagen::msbuild
