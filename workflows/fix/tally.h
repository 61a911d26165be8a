#pragma once

#include "linter/finding.h"
#include "model/model.h"

#include <functional>
#include <map>

namespace cudagen {

/// A finding's identity across edits: its fingerprint as seen from the root folder.
std::string identity_of(const Finding& finding);

/// Tells apart the findings that share an identity, for as long as their lines are not edited.
std::string identity_with_line(const Finding& finding);

/// How many builds a finding affects, so that one that splits in two does not count as new.
std::size_t weight_of(const Finding& finding);

/// The findings of one lint, counted so that they can be compared with those after an edit.
class Tally {
public:
    Tally(const Workspace& workspace, const std::vector<Finding>& findings);

    [[nodiscard]] bool has(const std::string& identity) const { return weights_.contains(identity); }
    [[nodiscard]] std::vector<std::string> identities() const;
    /// Of all findings with that identity.
    [[nodiscard]] std::size_t weight(const std::string& identity) const;
    /// The projects that can no longer be read, each with the cause.
    [[nodiscard]] std::map<std::string, std::string> broken_since(const Tally& earlier) const;
    /// The projects with more errors or warnings of some rule, each with such a finding that is not `excused`.
    [[nodiscard]] std::map<std::string, const Finding*>
    worse_than(const Tally& earlier, const std::function<bool(const Finding&)>& excused) const;

private:
    struct Faults {
        std::size_t weight = 0;
        std::size_t error_weight = 0;
        std::vector<const Finding*> findings;
    };

    std::map<std::string, std::size_t> weights_;
    std::map<std::pair<std::string, const Rule*>, Faults> faults_;
    std::map<std::string, std::string> unreadable_;
};

} // namespace cudagen
