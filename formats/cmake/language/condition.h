#pragma once

#include "formats/cmake/language/expansion.h"
#include "model/truth.h"

namespace cudagen::cmake {

struct Verdict {
    Truth truth = Truth::no;
    /// What an unknown verdict depends on.
    std::string cause;
};

/// The condition of an `if`, `elseif` or `while`. One that CMake would refuse is unknown.
Verdict evaluate_condition(Interpreter& interpreter, const Command& command);
/// The same for words that are already evaluated, and taken as unquoted.
Verdict evaluate_condition(Interpreter& interpreter, const Texts& words);

} // namespace cudagen::cmake
