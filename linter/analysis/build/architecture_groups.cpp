#include "linter/analysis/build/architecture_groups.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen {

std::string ArchitectureGroup::names() const {
    std::vector<std::string> list;
    for (const ArchitectureEntry* entry : entries) {
        const auto is_its_machine_code = [&](const ArchitectureEntry* other) {
            return !other->code.ptx && other->code.architecture.number == entry->code.architecture.number;
        };
        if (!entry->code.ptx || std::ranges::none_of(entries, is_its_machine_code)) add_unique(list, entry->code.str());
    }
    return join_in_words(list);
}

std::vector<ArchitectureGroup> group_architectures(const Architectures& architectures,
                                                   const std::function<bool(const ArchitectureEntry&)>& at_fault) {
    std::vector<ArchitectureGroup> groups;
    for (const ArchitectureEntry& entry : architectures.entries) {
        if (!entry.certain || entry.origin.is_default() || !at_fault(entry)) continue;
        ArchitectureGroup* group = first_where(groups, [&](const ArchitectureGroup& other) {
            return other.entries.front()->origin.statement == entry.origin.statement;
        });
        (group == nullptr ? groups.emplace_back() : *group).entries.push_back(&entry);
    }
    return groups;
}

void fix_by_removing(Finding& finding, const ArchitectureGroup& group, const TargetSource& user,
                     const std::function<bool(const ArchitectureEntry&)>& at_fault, Architecture fallback) {
    const auto& all = user.options.architectures.entries;
    // An entry that shares its text with one at fault goes with it.
    const auto survives = [&](const ArchitectureEntry& entry) {
        return !entry.origin.is_default() && std::ranges::none_of(all, [&](const ArchitectureEntry& other) {
            return other.origin == entry.origin && at_fault(other);
        });
    };
    bool needs_fallback = std::ranges::none_of(all, survives) && group.entries.front() == first_where(all, at_fault);
    const ArchitectureEntry* previous = nullptr;
    for (const ArchitectureEntry* entry : group.entries) {
        if (!entry->origin.is_written() || (previous != nullptr && previous->origin == entry->origin)) continue;
        previous = entry;
        finding.fix({.action = needs_fallback ? Intent::Action::replace : Intent::Action::remove,
                     .subject = Intent::Subject::architectures,
                     .value = needs_fallback ? fallback.str() : "",
                     .old_value = entry->code.str(),
                     .at = entry->origin,
                     .target = &user.target});
        needs_fallback = false;
    }
}

std::string describe_architectures(const Architectures& architectures) {
    std::vector<std::string> names;
    for (const ArchitectureEntry& entry : architectures.entries)
        add_unique(names, entry.code.str());
    return join(names, ", ");
}

} // namespace cudagen
