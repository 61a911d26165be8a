#pragma once

#include "formats/make/language/process.h"

namespace cudagen::make {

/// Carries out an assignment whose name is expanded already.
void assign(Process& process, Scope& scope, const Assignment& assignment, Setter setter);
/// Sets a global variable to a text that needs no expansion.
void define_variable(Process& process, std::string_view name, const Text& value, Setter setter);

} // namespace cudagen::make
