#pragma once

#include "workflows/retarget/retarget.h"

#include <set>

/// The steps of a retarget. Each reads the working copy afresh, and changes it.
namespace cudagen::retargeting {

/// The working copy as it is now, and where a step records what it did.
class Step {
public:
    /// `moved` holds the paths of the projects to move.
    Step(const RetargetRequest& asked, const std::set<std::string>& moved, WorkingCopy& changed,
         RetargetOutcome& result);

    const RetargetRequest& request;
    WorkingCopy& copy;
    RetargetOutcome& outcome;
    FileCache files;
    Workspace workspace;
    std::vector<const Project*> projects;

    /// Applies the intents and `edits` together. A project whose intents cannot be carried out is left as it is,
    /// with `task` to do by hand. Returns how many projects with intents were changed.
    std::size_t carry_out(const std::vector<Intent>& intents, std::vector<edit::TextEdit> edits, std::string_view task);
    void leave(const Project& project, std::string_view task);
};

/// Imports, versioned paths and variables, and cudagen.toml.
void move_versions(Step& step);
/// In the CUDA projects and all that link with them, along with a pinned compiler or Windows SDK.
void move_toolsets(Step& step);
/// For a request that names architectures.
void set_architectures(Step& step);

} // namespace cudagen::retargeting
