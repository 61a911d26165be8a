#pragma once

#include "formats/make/language/process.h"

/// Stand-ins for the programs that Makefiles ask about their surroundings. Each gives up on what it does not know.
namespace cudagen::make {

struct ProgramRun {
    Process& process;
    std::string folder;
    std::string program;
    std::vector<std::string> arguments;
    /// What a pipe feeds it, line by line.
    std::vector<std::string> input;
};

struct Printed {
    std::vector<std::string> lines;
    bool succeeded = true;
};

/// Nothing where it is not known.
using ProgramResult = std::optional<Printed>;

/// For a program that starts a pipeline.
ProgramResult run_program(const ProgramRun& run);
/// For one that reads from a pipe.
ProgramResult run_filter(const ProgramRun& run);

} // namespace cudagen::make
