#include "workflows/fix/tally.h"

#include "linter/fingerprint.h"

#include <algorithm>

namespace cudagen {

std::string identity_of(const Finding& finding) { return fingerprint_of(finding, "/"); }

Tally::Tally(const Workspace& workspace, const std::vector<Finding>& findings) {
    for (const ReadFailure& failure : workspace.failures)
        if (failure.kind == ReadFailure::Kind::unreadable) unreadable_.emplace(failure.project, failure.message);
    for (const Finding& finding : findings) {
        const std::size_t weight = std::max<std::size_t>(finding.configurations.size(), 1);
        weights_[identity_of(finding)] += weight * finding.projects.size();
        if (finding.severity == Severity::note) continue;
        for (const std::string& project : finding.projects) {
            Faults& faults = faults_[{project, finding.rule}];
            faults.weight += weight;
            faults.error_weight += finding.severity == Severity::error ? weight : 0;
            faults.findings.push_back(&finding);
        }
    }
}

bool Tally::improves(const Tally& earlier, const Finding& finding) const {
    const std::string identity = identity_of(finding);
    const auto left = weights_.find(identity);
    return left == weights_.end() || left->second < earlier.weights_.at(identity);
}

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
