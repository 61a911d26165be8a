#pragma once

#include "project/msbuild/evaluation/evaluation.h"

namespace cudagen::msbuild {

/// Call once all definitions are evaluated. Forgets the lost settings that were made again later, and works out
/// where the others stand.
void settle_lost_settings(Evaluation& evaluation);

} // namespace cudagen::msbuild
