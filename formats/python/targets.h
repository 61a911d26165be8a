#pragma once

#include "formats/python/facts.h"
#include "formats/python/script_run.h"

namespace cudagen::python {

/// Adds a target for each extension, with the options that setuptools and PyTorch's BuildExtension give it. The
/// configuration's system and toolkit must be set.
void add_targets(const Outcome& outcome, const Machine& machine, Configuration& configuration, Facts& facts);

} // namespace cudagen::python
