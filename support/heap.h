#pragma once

namespace cudagen {

/// Prepares glibc's heap for a short run that allocates a lot. Call it before any thread starts.
void tune_heap();

} // namespace cudagen
