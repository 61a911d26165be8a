#pragma once

#include "formats/make/language/process.h"

namespace cudagen::make {

struct Call {
    Process& process;
    /// There are at least as many as the function needs.
    Words arguments;
    /// The whole reference.
    Origin origin;
};

struct Function {
    std::string_view name;
    std::size_t fewest_arguments = 1;
    /// Further commas belong to the last argument.
    std::size_t most_arguments = 1;
    Text (*run)(const Call& call) = nullptr;
    /// False for one that expands them itself.
    bool takes_expanded_arguments = true;
};

/// Those that work on texts and file names.
std::span<const Function> text_functions();
/// Searches these and those of control_functions.cpp. Null if there is none of that name.
const Function* find_function(std::string_view name);

} // namespace cudagen::make
