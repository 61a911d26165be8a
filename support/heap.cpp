#include "support/heap.h"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

namespace cudagen {

void tune_heap() {
#ifdef __GLIBC__
    // By default the heap grows by a few pages for each system call.
    mallopt(M_TOP_PAD, 8 << 20);
#endif
}

} // namespace cudagen
