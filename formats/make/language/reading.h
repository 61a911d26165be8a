#pragma once

#include "formats/make/language/process.h"

namespace cudagen::make {

/// Make's first phase: carries out assignments, conditionals and includes, and collects the rules.
/// Throws an InputError where make would refuse a line.
void run_lines(Process& process, std::span<const Line> lines);
void read_makefile(Process& process, const Text& name);

} // namespace cudagen::make
