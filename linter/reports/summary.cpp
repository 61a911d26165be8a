#include "linter/reports/summary.h"

#include "model/source_kind.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace cudagen {
namespace {

bool is_next_release(Version earlier, Version later) {
    const auto next = std::ranges::upper_bound(toolkits(), earlier, {}, &Toolkit::version);
    return next != toolkits().end() && next->version == later;
}

std::string fixes_text(const std::vector<Finding>& findings) {
    const auto safe = std::ranges::count(findings, FixSafety::safe, &Finding::safety);
    const auto unsafe = std::ranges::count(findings, FixSafety::unsafe, &Finding::safety);
    if (safe > 0 && unsafe > 0)
        return fmt::format("--fix repairs {}, and {} more with --unsafe-fixes; --diff shows how.\n", safe, unsafe);
    if (safe + unsafe == 0) return {};
    return fmt::format("--fix{} repairs {}; --diff shows how.\n", safe > 0 ? "" : " --unsafe-fixes", safe + unsafe);
}

std::string upgrade_hint(const std::vector<Finding>& findings) {
    if (!has_item(findings, find_rule("removed-api"), &Finding::rule)) return {};
    return "'cudagen upgrade PATH --toolkit native' moves a project to the installed toolkit, and compiles it.\n";
}

std::string verdict_by_toolkit(const LintResult& result) {
    std::set<Version> failing;
    for (const Finding& finding : result.findings)
        if (finding.severity == Severity::error) failing.insert(finding.toolkits.begin(), finding.toolkits.end());
    std::vector<Version> passing;
    std::ranges::set_difference(result.toolkits, failing, std::back_inserter(passing));
    std::string text;
    if (!passing.empty()) text += fmt::format("No errors with {}.\n", toolkits_text(passing));
    if (!failing.empty()) text += fmt::format("Errors with {}.\n", toolkits_text({failing.begin(), failing.end()}));
    return text;
}

} // namespace

std::string toolkits_text(const std::vector<Version>& versions) {
    std::vector<std::string> parts;
    for (std::size_t first = 0; first < versions.size(); ++first) {
        std::size_t last = first;
        while (last + 1 < versions.size() && is_next_release(versions[last], versions[last + 1]))
            ++last;
        parts.push_back(versions[first].str());
        if (last < first + 2) continue;
        parts.back() += " to " + versions[last].str();
        first = last;
    }
    return "CUDA " + join_in_words(parts);
}

std::string summary_text(const LintResult& result) {
    std::vector<std::string> counts;
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note})
        if (const auto count = std::ranges::count(result.findings, severity, &Finding::severity); count > 0)
            counts.push_back(count_of(static_cast<std::size_t>(count), name_of(severity)));
    if (counts.empty())
        counts.emplace_back(result.is_complete() ? "no faults found" : "nothing found in what was checked");
    return fmt::format("Checked {}{}: {}.\n", count_of(result.projects, "project"),
                       result.findings.empty() && !result.is_complete() ? " in part" : "", join_in_words(counts)) +
           verdict_by_toolkit(result) + fixes_text(result.findings) + upgrade_hint(result.findings);
}

std::string left_out_text(const LintResult& result) {
    if (result.is_complete()) return {};
    std::vector<std::string> parts;
    if (const auto [found, checked] = result.sources; checked < found)
        parts.push_back(fmt::format("{} of {}", found - checked, count_of(found, ".cu file")));
    const auto is_other = [](const UncheckedProject& entry) { return !is_cuda_source(entry.project); };
    if (const auto others = static_cast<std::size_t>(std::ranges::count_if(result.unchecked, is_other));
        others > 0 || parts.empty())
        parts.push_back(parts.empty() ? count_of(result.unchecked.size(), "thing") : count_of(others, "other thing"));
    return fmt::format("Not checked: {}; the lines marked 'unchecked' say why.\n", join_in_words(parts));
}

std::string statistics_text(const std::vector<Finding>& findings) {
    std::map<std::pair<std::string_view, Severity>, std::size_t> counts;
    for (const Finding& finding : findings)
        ++counts[{finding.rule->name, finding.severity}];
    std::vector<std::pair<std::pair<std::string_view, Severity>, std::size_t>> rows(counts.begin(), counts.end());
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
    std::string text;
    for (const auto& [kind, count] : rows)
        text += fmt::format("{:>5}  {:<7}  {}\n", count, name_of(kind.second), kind.first);
    return text;
}

} // namespace cudagen
