#pragma once

#include "model/intent.h"
#include "workflows/fix/differences.h"

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace cudagen {

/// What some intents allow to differ, and where. It is asked about the model that the intents point into.
class Allowances {
public:
    void add(const Intent& intent);

    [[nodiscard]] Differences of(const Project& project, const Configuration& configuration) const;
    /// With what reaches the target from those that it links.
    Differences of(const Project& project, const Configuration& configuration, const Target& target);
    /// `of_target` is what the last function gave.
    [[nodiscard]] Differences of(const Project& project, const Source& source, const Differences& of_target) const;
    /// Whether an intent removes or replaces this entry of a list, or the option that gives it.
    [[nodiscard]] bool may_go(const Entry& entry) const;

private:
    /// By project, configuration or target.
    std::unordered_map<const void*, Differences> given_;
    /// For a target in every configuration of a project.
    std::map<std::pair<const Project*, std::string_view>, Differences> by_target_name_;
    std::map<std::pair<const Project*, std::string_view>, Differences> by_source_path_;
    /// No rule asks for a change to a target or source that may not be built, though it shares the fault.
    std::unordered_map<const Project*, Differences> for_uncertain_parts_;
    std::unordered_map<const Target*, Differences> with_linked_;
    /// Of the entries that are to go: their texts, and by file where they are written.
    std::unordered_set<std::string_view> old_values_;
    std::unordered_map<const SourceFile*, std::vector<Span>> old_places_;
};

} // namespace cudagen
