#pragma once

#include "workflows/session/session.h"

/// An edit is proved by evaluating the build again: the model may differ only in what the edit's intents name.
namespace cudagen {

/// For each project that changed in a way that no intent names, a sentence such as "it would also change the include
/// folders of main.cu in Debug|x64". The intents point into `before`.
std::map<std::string, std::string> unintended_changes(const Workspace& before, const Workspace& after,
                                                      const std::vector<Intent>& intents);
/// The first of those sentences; empty if there is none.
std::string unintended_change(const Workspace& before, const Workspace& after, const std::vector<Intent>& intents);

/// Makes the edits for all of the intents in the session, and proves them. Where a change of a shared value does not
/// hold, it tries an override at the point of use. Throws edit::CannotEdit, and then has changed nothing.
/// `before` is a reading of the session's present files, with every configuration.
void apply_proved(Session& session, const Reading& before, const std::vector<Intent>& intents);

} // namespace cudagen
