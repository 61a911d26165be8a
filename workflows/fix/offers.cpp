#include "workflows/fix/offers.h"

#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "workflows/fix/caution.h"
#include "workflows/fix/fixer.h"
#include "workflows/fix/tally.h"

#include <algorithm>

namespace cudagen {
namespace {

/// The projects of the findings, and all that are tied to those by references in either direction. For the repair
/// of a source, one of its projects stands for all.
std::set<std::string> projects_around(const std::vector<Finding*>& findings, const Workspace& workspace) {
    std::map<std::string_view, std::set<std::string_view>> ties;
    for (const auto& [project, configuration, target] : all_targets(workspace))
        for (const Dependency& other : target.dependencies) {
            if (other.project == &project || !project.requested || !other.project->requested) continue;
            ties[project.path].insert(other.project->path);
            ties[other.project->path].insert(project.path);
        }
    std::vector<std::string_view> pending;
    for (const Finding* finding : findings)
        pending.insert(pending.end(), finding->projects.begin(),
                       edits_only_sources(*finding) ? finding->projects.begin() + 1 : finding->projects.end());
    std::set<std::string> found;
    while (!pending.empty()) {
        const std::string_view project = pending.back();
        pending.pop_back();
        if (found.emplace(project).second) append_all(pending, ties[project]);
    }
    return found;
}

struct Rehearsal {
    FixOutcome outcome;
    std::vector<std::string> changed_files;
};

Rehearsal rehearse(const LintJob& job, bool unsafe, Session& session) {
    const Session::Snapshot before = session.snapshot();
    Rehearsal rehearsal{fix_findings(job, {.unsafe = unsafe}, session)};
    for (const auto& [path, bytes] : session.snapshot())
        if (!before.contains(path) || before.at(path) != bytes) rehearsal.changed_files.push_back(path);
    session.restore(before);
    return rehearsal;
}

/// Also the CMakeLists.txt or Makefile of a subfolder, which has its project's name.
bool belongs_to_one_of(const std::set<std::string>& projects, const std::string& path) {
    return std::ranges::any_of(projects, [&](const std::string& project) {
        return paths::filename(path) == paths::filename(project) && paths::is_inside(path, paths::parent(project));
    });
}

/// In a large tree few projects have anything to repair. It is enough to read those, unless a repair reaches into a
/// build file that others may share.
FixOutcome outcome_for(const std::vector<Finding*>& findings, bool unsafe, const LintJob& job, Session& session,
                       const Workspace& workspace) {
    const std::set<std::string> projects = projects_around(findings, workspace);
    if (projects.size() * 2 < workspace.projects.size()) {
        LintJob narrow = job;
        narrow.inputs.assign(projects.begin(), projects.end());
        narrow.reads_only_inputs = true;
        Rehearsal rehearsal = rehearse(narrow, unsafe, session);
        const auto is_own = [&](const std::string& path) {
            return is_code_file(path) || belongs_to_one_of(projects, path);
        };
        const auto is_decided = [&](const Finding* finding) {
            const std::string identity = identity_of(*finding);
            return rehearsal.outcome.cured.contains(identity) || rehearsal.outcome.refused.contains(identity);
        };
        if (std::ranges::all_of(rehearsal.changed_files, is_own) && std::ranges::all_of(findings, is_decided))
            return std::move(rehearsal.outcome);
    }
    return rehearse(job, unsafe, session).outcome;
}

} // namespace

void keep_proved_fixes(const LintJob& job, Session& session, LintRun& run) {
    for (const FixSafety safety : {FixSafety::safe, FixSafety::unsafe}) {
        if (!has_item(run.result.findings, safety, &Finding::safety)) continue;
        std::vector<Finding*> tried;
        for (Finding& finding : run.result.findings)
            if (finding.safety != FixSafety::none && finding.safety <= safety) tried.push_back(&finding);
        const FixOutcome outcome = outcome_for(tried, safety == FixSafety::unsafe, job, session, run.workspace);
        for (Finding* finding : tried) {
            const std::string line = identity_with_line(*finding);
            const bool was_repaired = outcome.repaired_lines.contains(line) && !outcome.refused_lines.contains(line);
            if (finding->safety != safety || was_repaired) continue;
            outcome.explain(*finding);
            if (!outcome.cured.contains(identity_of(*finding))) finding->safety = FixSafety::none;
        }
    }
}

} // namespace cudagen
