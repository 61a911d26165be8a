#include "workflows/upgrade/upgrade_report.h"

#include "linter/reports/json_report.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen {
namespace upgrading {

/// Each changed file, with what was wrong in it.
std::string changes_text(const UpgradeOutcome& outcome, const std::vector<FileChange>& changes,
                         const TextStyle& style) {
    std::map<std::string, std::vector<std::string>> reasons;
    for (const FileChange& change : changes)
        reasons[change.path] = change.before ? std::vector<std::string>() : std::vector<std::string>{"a new file"};
    for (const Finding& finding : outcome.repaired) {
        // A fault in a source may be repaired in the build file.
        const std::string& own = finding.where.file->path();
        add_unique(reasons[reasons.contains(own) ? own : finding.projects.front()], finding.message);
    }
    std::string text;
    for (const auto& [path, messages] : reasons) {
        text += fmt::format("  {}\n", painted(printable(paths::relative(path, style.folder)), "1", style));
        for (const std::string& message : messages)
            text += fmt::format("    {}\n", printable(message));
    }
    for (const std::string& move : outcome.moves)
        text += fmt::format("  {}{}.\n", to_upper(move.front()), printable(move.substr(1)));
    return text;
}

std::string proof_text(const UpgradeOutcome& outcome, Version toolkit) {
    if (!outcome.compiled()) return fmt::format("Nothing was compiled: {}.\n", outcome.not_compiled_because);
    if (outcome.sources_failed == 0)
        return fmt::format("Compiled {} with CUDA {}, without errors. Nothing was linked or run.\n",
                           count_of(outcome.sources_compiled, "source"), toolkit.str());
    return fmt::format("{} of {} did not compile with CUDA {}; the reasons are above.\n", outcome.sources_failed,
                       count_of(outcome.sources_failed + outcome.sources_compiled, "source"), toolkit.str());
}

std::string next_step_text(const UpgradeOutcome& outcome, bool awaits_writing) {
    if (awaits_writing) return "Next: run this again without --diff, to make the changes.\n";
    const std::string build = outcome.next_steps.size() == 1
                                  ? printable(outcome.next_steps.front())
                                  : "rebuild " + count_of(outcome.next_steps.size(), "project");
    if (outcome.left.findings.empty() && outcome.sources_failed > 0)
        return fmt::format("Next, build it to see whether the sources marked 'unchecked' compile there: {}\n", build);
    if (outcome.left.findings.empty()) return fmt::format("Next, build it and check its results: {}\n", build);
    return fmt::format("Next, see to the {} above and run this again. Then: {}\n",
                       count_of(outcome.left.findings.size(), "item"), build);
}

} // namespace upgrading

std::string upgrade_text(const UpgradeOutcome& outcome, const std::vector<FileChange>& changes, Version toolkit,
                         bool is_written, const TextStyle& style) {
    using namespace upgrading;
    std::string text = changes.empty() ? fmt::format("Changed nothing for CUDA {}.\n", toolkit.str())
                                       : fmt::format("{} {} for CUDA {}:\n{}", is_written ? "Changed" : "Would change",
                                                     count_of(changes.size(), "file"), toolkit.str(),
                                                     changes_text(outcome, changes, style));
    if (!outcome.lost_gpus.empty()) text += "\nGPUs that are lost:\n" + lost_gpus_text(outcome.lost_gpus);
    if (!outcome.left.findings.empty())
        text += "\nLeft to do by hand:\n\n" + findings_text(outcome.left.findings, style);
    else text += '\n';
    return text + remarks_text(outcome.left, style) + proof_text(outcome, toolkit) +
           next_step_text(outcome, !is_written && !changes.empty());
}

Json upgrade_json(const UpgradeOutcome& outcome, const std::vector<FileChange>& changes, Version toolkit,
                  std::string_view folder) {
    const auto files = transformed(changes, [&](const FileChange& one) { return paths::relative(one.path, folder); });
    const Json left = json_report(outcome.left, folder);
    Json report = Json::object();
    report.set("version", 1).set("toolkit", toolkit.str()).set("files", files);
    report.set("changes", findings_json(outcome.repaired, folder)).set("left", left["findings"]);
    report.set("compiled", outcome.compiled()).set("lost_gpus", transformed(outcome.lost_gpus, &Architecture::str));
    report.set("unchecked", left["unchecked"]).set("notices", left["notices"]).set("next", outcome.next_steps);
    return report;
}

} // namespace cudagen
