#pragma once

#include "linter/analysis/source/memory.h"

namespace cudagen::source {

/// The one kernel with a body that the launch can mean.
std::optional<FunctionInUnit> launched_kernel(const Scope& scope, const Call& launch);
/// The kernel's parameter at that place; null if it has none, or none with a name.
const Variable* parameter_at(const Scope& kernel, std::size_t index);

/// The launches that are certainly compiled.
std::vector<const Call*> launches_of(const Scope& scope);

/// Whether `index_variable` ("threadIdx") goes into the value, directly or through variables.
bool depends_on(const Scope& scope, Tokens expression, std::string_view index_variable);

/// For each `p[i]`, the `n` of an `i < n` in the same function.
std::vector<Tokens> index_bounds(const Scope& scope, const Variable& pointer);

} // namespace cudagen::source
