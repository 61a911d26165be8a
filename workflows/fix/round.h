#pragma once

#include "linter/finding.h"
#include "model/edit/planner.h"

#include <map>

namespace cudagen {

/// A finding's fix, ready to apply.
struct PlannedFix {
    const Finding* finding = nullptr;
    std::vector<Intent> intents;
    std::vector<edit::TextEdit> edits;
};

/// Fixes that do not touch each other, and so can be applied together.
class Round {
public:
    /// False if the fix has to wait for a later round, where it is planned anew.
    bool add(PlannedFix fix);

    [[nodiscard]] const std::vector<PlannedFix>& fixes() const { return fixes_; }
    [[nodiscard]] std::vector<edit::TextEdit> edits() const;
    [[nodiscard]] std::vector<Intent> intents() const;
    [[nodiscard]] std::vector<const SourceFile*> files() const;
    /// The findings of a project that have a fix here. For a project without any, which a fix can reach through a
    /// sheet or a library, those whose edits are nearest to it in the tree.
    [[nodiscard]] std::vector<const Finding*> fixes_near(std::string_view project) const;

private:
    [[nodiscard]] bool has(const edit::TextEdit& edit) const;
    [[nodiscard]] bool clashes(const edit::TextEdit& edit) const;

    std::vector<PlannedFix> fixes_;
    std::map<std::string_view, std::vector<const Finding*>> by_project_;
    /// By file, and in it by where they end.
    std::map<const SourceFile*, std::multimap<std::uint32_t, edit::TextEdit>> taken_;
};

} // namespace cudagen
