#pragma once

#include "cli/project_arguments.h"
#include "workflows/retarget/retarget.h"

namespace cudagen {

/// The arguments that `retarget` and `upgrade` share.
struct MoveArguments {
    std::string path;
    ProjectChoices project;
    std::string from;
    std::string gpus;
    std::string toolset;
    bool diff = false;

    /// All but `--from`.
    void declare(Command& command);
    [[nodiscard]] RetargetRequest request() const;
};

} // namespace cudagen
