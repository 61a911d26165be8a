#pragma once

#include "workflows/fix/fixer.h"

namespace cudagen {

struct RetargetRequest {
    /// The path to move, and how to read and judge it. Its toolkit is not used.
    LintJob job;
    Version toolkit;
    /// Only projects that name this toolkit are moved; those that name none are taken to use it.
    std::optional<Version> from;
    /// What to build for in place of the present architectures; empty keeps those that the toolkit has.
    std::vector<Architecture> architectures;
    /// Empty changes the toolset only where the toolkit refuses it.
    std::string toolset;
    /// The toolkit's value in cudagen.toml; a null span if there is none.
    Span settings_toolkit;
    /// As in FixOptions.
    void (*report_progress)(std::string_view step) = nullptr;
};

struct RetargetOutcome {
    std::size_t projects = 0;
    /// What was done, a phrase each.
    std::vector<std::string> done;
    /// The capabilities that some project ran on, and no longer does.
    std::vector<Architecture> lost_gpus;
    /// What is left to do that no finding stands for.
    std::vector<std::string> by_hand;
    /// A lint of the result, cut down to the errors and warnings that have to do with the move.
    LintRun left;
};

/// Moves projects to another toolkit, in the working copy. Throws an Error if the request contradicts the toolkit,
/// or if there is nothing to move.
RetargetOutcome retarget(const RetargetRequest& request, WorkingCopy& copy);

} // namespace cudagen
