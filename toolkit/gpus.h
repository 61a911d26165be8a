#pragma once

#include "toolkit/architecture.h"

#include <string>
#include <string_view>
#include <vector>

namespace cudagen {

/// A GPU that a program has to run on.
struct WantedGpu {
    Architecture architecture;
    /// The card's name; empty if it was given as a number.
    std::string name;

    /// "RTX 4090 (8.9)" or "capability 8.9".
    [[nodiscard]] std::string describe() const;
};

/// Reads `86`, `8.6`, `sm_86`, `90a` or a card's name. Throws an Error, with the candidates, for a name that is
/// unknown or fits two capabilities. `native` is the caller's to resolve.
WantedGpu parse_gpu(std::string_view text);

/// "Ampere"; empty for an architecture newer than the table.
std::string_view generation_name(Architecture architecture);
/// A few well-known cards, such as "RTX 3090, A40"; may be empty.
std::string example_cards(Architecture architecture);

} // namespace cudagen
