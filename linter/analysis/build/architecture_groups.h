#pragma once

#include "linter/context.h"

#include <functional>

namespace cudagen {

/// Architecture entries that are at fault in the same way and stand in one element or command, and so make one finding.
struct ArchitectureGroup {
    std::vector<const ArchitectureEntry*> entries;

    [[nodiscard]] const Span& where() const { return entries.front()->origin.span; }
    /// "sm_30 and sm_35". The PTX that comes along with machine code is not named again.
    [[nodiscard]] std::string names() const;
};

/// Looks only at certain entries that the project itself wrote.
std::vector<ArchitectureGroup> group_architectures(const Architectures& architectures,
                                                   const std::function<bool(const ArchitectureEntry&)>& at_fault);

/// Adds a fix that removes the group's entries. Where that would leave the list with none that `at_fault` passes,
/// the first is replaced by `fallback` instead.
void fix_by_removing(Finding& finding, const ArchitectureGroup& group, const TargetSource& user,
                     const std::function<bool(const ArchitectureEntry&)>& at_fault, Architecture fallback);

/// Every entry, each once: "sm_75, compute_75".
std::string describe_architectures(const Architectures& architectures);

} // namespace cudagen
