#pragma once

#include "workflows/logs/diagnostic.h"

namespace cudagen::logs {

/// Fills in `topic` and `name`. A line of plain output that has a topic becomes an error.
void find_topic(Diagnostic& diagnostic);

} // namespace cudagen::logs
