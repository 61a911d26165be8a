#pragma once

#include "machine/host.h"

#include <string>

/// Repairs that `doctor` and `smoke` both give. Each starts in lower case and has no full stop.
namespace cudagen {

/// Names the driver that knows this toolkit's PTX.
std::string advice_to_update_driver(Version toolkit, bool windows);
/// Names the toolkits that build machine code for the GPU.
std::string advice_on_toolkit_for(Architecture gpu);
std::string advice_on_no_device(const Host& host);

} // namespace cudagen
