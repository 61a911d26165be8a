#pragma once

#include "linter/rule.h"
#include "model/intent.h"
#include "model/values.h"
#include "support/text/version.h"

#include <string>
#include <vector>

namespace cudagen {

/// Another place that a finding involves.
struct RelatedPlace {
    Span where;
    /// Completes "… at FILE:LINE", such as "/MD is set".
    std::string message;
};

/// One cause. Findings with the same rule, place and subject merge across configurations and projects.
struct Finding {
    const Rule* rule = nullptr;
    Severity severity = Severity::error;
    /// Never null.
    Span where;
    /// The place is a whole binary, or a member of one: `where` is an empty file of that path, which has no lines.
    bool in_binary = false;
    /// Tells apart findings at one place, and keeps a baseline's fingerprint stable. Holds no line number.
    std::string subject;
    std::string message;
    /// What the user would meet, such as "the link will fail with LNK2038".
    std::string consequence;
    /// What to do.
    std::string help;
    std::vector<RelatedPlace> related;
    std::vector<std::string> projects;
    std::vector<std::string> configurations;
    /// Those that it holds for, oldest first, where several were asked for; otherwise empty.
    std::vector<Version> toolkits;
    FixSafety safety = FixSafety::none;
    std::vector<Intent> intents;

    Finding& causes(std::string_view text);
    Finding& advise(std::string_view text);
    /// `wording` has `{0}` in the place of `name`.
    Finding& advise(std::string_view wording, std::string_view name);
    /// Does nothing for a null span, or one that is the finding's own.
    Finding& relate(const Span& span, std::string text);
    /// Adds to the fix, which is as safe as the rule's unless `at_best` says less.
    Finding& fix(Intent intent, FixSafety at_best = FixSafety::safe);
    /// The usual fixes for one target. `at` is where the present value came from; a null source means all.
    Finding& fix_by_setting(const Target& target, Intent::Subject setting, std::string value, const Origin& at,
                            const Source* source = nullptr);
    Finding& fix_by_adding(const Target& target, Intent::Subject list, std::string value, const Origin& at = {});
    Finding& fix_by_replacing(const Target& target, Intent::Subject list, const Entry& entry, std::string value);
};

} // namespace cudagen
