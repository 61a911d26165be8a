#pragma once

namespace cudagen {

/// Prepares the heap for a short run that allocates a lot. Call it before any thread starts.
void tune_heap();

} // namespace cudagen
