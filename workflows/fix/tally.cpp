#include "workflows/fix/tally.h"

#include "linter/fingerprint.h"
#include "support/collections.h"
#include "support/text/source_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {

std::string identity_of(const Finding& finding) { return fingerprint_of(finding, "/"); }

std::string identity_with_line(const Finding& finding) {
    const Span& where = finding.where;
    return fmt::format("{} {}\n{}", identity_of(finding), where.file->line_at(where.begin), text_of(where));
}

std::size_t weight_of(const Finding& finding) {
    return std::max<std::size_t>(finding.configurations.size(), 1) * std::max<std::size_t>(finding.toolkits.size(), 1) *
           finding.projects.size();
}

Tally::Tally(const Workspace& workspace, const std::vector<Finding>& findings) {
    for (const ReadFailure& failure : workspace.failures)
        if (failure.kind == ReadFailure::Kind::unreadable) unreadable_.emplace(failure.project, failure.message);
    for (const Finding& finding : findings) {
        weights_[identity_of(finding)] += weight_of(finding);
        if (finding.severity == Severity::note) continue;
        for (const std::string& project : finding.projects) {
            const std::size_t share = weight_of(finding) / finding.projects.size();
            Faults& faults = faults_[{project, finding.rule}];
            faults.weight += share;
            faults.error_weight += finding.severity == Severity::error ? share : 0;
            faults.findings.push_back(&finding);
        }
    }
}

std::vector<std::string> Tally::identities() const {
    return transformed(weights_, [](const auto& weight) { return weight.first; });
}

std::size_t Tally::weight(const std::string& identity) const { return has(identity) ? weights_.at(identity) : 0; }

std::map<std::string, std::string> Tally::broken_since(const Tally& earlier) const {
    auto broken = unreadable_;
    std::erase_if(broken, [&](const auto& entry) { return earlier.unreadable_.contains(entry.first); });
    return broken;
}

std::map<std::string, const Finding*> Tally::worse_than(const Tally& earlier,
                                                        const std::function<bool(const Finding&)>& excused) const {
    std::map<std::string, const Finding*> worse;
    for (const auto& [key, faults] : faults_) {
        const auto before = earlier.faults_.find(key);
        if (before != earlier.faults_.end() && faults.weight <= before->second.weight &&
            faults.error_weight <= before->second.error_weight)
            continue;
        for (const Finding* finding : faults.findings)
            if (!excused(*finding)) worse.emplace(key.first, finding);
    }
    return worse;
}

} // namespace cudagen
