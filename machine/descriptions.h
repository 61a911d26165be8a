#pragma once

#include "machine/installed_toolkits.h"
#include "support/text/json.h"

/// The same words and JSON fields for the machine's parts in every report.
namespace cudagen {

/// "580.65.06, for CUDA up to 13.0", or why there is none.
std::string describe(const Driver& driver);
/// "NVIDIA H100, capability 9.0, 81079 MiB".
std::string describe(const Gpu& gpu);

Json to_json(const Driver& driver);
Json to_json(const Gpu& gpu);
Json to_json(const InstalledToolkit& toolkit);
/// Null for no version.
Json to_json(const std::optional<Version>& version);

/// Names the toolkits that build machine code for the GPU. Advice starts in lower case and has no full stop.
std::string advice_on_toolkit_for(Architecture gpu);
std::string advice_on_no_device(const Host& host);

} // namespace cudagen
