#pragma once

#include "linter/analysis/source/api_uses.h"
#include "toolkit/removed_api.h"

/// Uses of removed things that take a type or a place to recognise.
namespace cudagen::source {

struct RemovedUse {
    const RemovedApi* api = nullptr;
    Span where;
    std::vector<Intent> repair;
};

/// For Unit::analysis().
std::vector<RemovedUse> removed_uses(const Unit& unit);
/// The calls of cudaDeviceSynchronize in device code. For Unit::analysis().
std::vector<Span> waits_in_device_code(const Unit& unit);
/// The calls that set how deep such waits may nest.
std::vector<Span> sync_depth_limits(const Unit& unit);

/// Whether the call passes the type that the function took before its ParameterChange.
bool passes_old_type(const ApiUse& call);

} // namespace cudagen::source
