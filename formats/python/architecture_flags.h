#pragma once

#include "formats/python/targets.h"

namespace cudagen::python {

/// The flags that PyTorch adds to an extension's own `flags`, from TORCH_CUDA_ARCH_LIST or the visible GPUs.
List architecture_flags(const Extension& extension, const List& flags, const Machine& machine, Facts& facts);

} // namespace cudagen::python
