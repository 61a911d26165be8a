#pragma once

#include "generator/description.h"

namespace cudagen::generator {

/// A Makefile for GNU Make on Linux. Throws an Error for a name that make cannot hold.
std::string write_makefile(const Description& description);

} // namespace cudagen::generator
