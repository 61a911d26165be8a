#pragma once

#include "linter/finding.h"
#include "project/edit/text_edit.h"

#include <map>

namespace cudagen {

/// A finding's fix, ready to apply.
struct PlannedFix {
    const Finding* finding = nullptr;
    std::vector<edit::TextEdit> edits;
};

/// Fixes that do not touch each other, and so can be applied together.
class Round {
public:
    /// False if the fix has to wait for a later round, where it is planned anew.
    bool add(PlannedFix fix);

    [[nodiscard]] const std::vector<PlannedFix>& fixes() const { return fixes_; }
    [[nodiscard]] std::vector<edit::TextEdit> edits() const;

private:
    [[nodiscard]] bool clashes(const edit::TextEdit& edit) const;

    std::vector<PlannedFix> fixes_;
    /// By file, and in it by where they end.
    std::map<const SourceFile*, std::multimap<std::uint32_t, edit::TextEdit>> taken_;
};

} // namespace cudagen
