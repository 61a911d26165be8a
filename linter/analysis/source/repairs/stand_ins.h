#pragma once

#include <string>
#include <string_view>

namespace cudagen::source {

/// What is written in the place of a removed or changed name, so that old and new toolkits both accept the code.
struct StandIn {
    /// As the index of names has it.
    std::string_view replaces;
    /// These three are a Helper's. Without a definition, the name is all that is needed.
    std::string_view name;
    std::string_view needs;
    std::string definition;
    /// For a function: the number of its parameters. A call that leaves out the last one passes 0.
    std::size_t parameters = 0;
};

/// Null if there is none.
const StandIn* find_stand_in(std::string_view name);

} // namespace cudagen::source
