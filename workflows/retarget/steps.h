#pragma once

#include "workflows/retarget/retarget.h"

#include <set>

/// The steps of a retarget. Each reads the session's files afresh, and changes them.
namespace cudagen::retargeting {

struct Changed {
    std::size_t projects = 0;
    std::size_t files = 0;
};

/// The files as they are now, and where a step records what it did.
class Step {
public:
    /// `moved` holds the paths of the projects to move.
    Step(const RetargetRequest& asked, const std::set<std::string>& moved, Session& changed, RetargetOutcome& result);

    const RetargetRequest& request;
    Session& session;
    RetargetOutcome& outcome;
    FileCache files;
    Workspace workspace;
    std::vector<const Project*> projects;

    /// Applies the intents together, once for a step. A project whose intents cannot be carried out is left as it is,
    /// with `task` to do by hand.
    Changed carry_out(const std::vector<Intent>& intents, std::string_view task);
    void leave(const TaskByHand& task);

private:
    using IntentsByProject = std::map<std::string, std::vector<Intent>>;

    /// Keeps the edits for the intents, if the builds then differ only in what those name. Otherwise gives the
    /// reasons, by the project that would suffer, or under an empty path if no edits can be made.
    std::map<std::string, std::string> attempt(const IntentsByProject& wanted, edit::Reach reach);
    bool can_plan(const std::vector<Intent>& intents);

    ReadOptions options_;
    /// It looks at the workspace only when it plans.
    edit::Planner planner_{workspace, files, session.permission()};
    std::vector<edit::TextEdit> edits_;
};

/// Imports, versioned paths and variables, and cudagen.toml.
void move_versions(Step& step);
/// In the CUDA projects and all that link with them, along with a pinned compiler or Windows SDK.
void move_toolsets(Step& step);
/// For a request that names architectures.
void set_architectures(Step& step);

} // namespace cudagen::retargeting
