#include "workflows/editing/quick_fixes.h"

#include "linter/settings/suppressions.h"
#include "support/collections.h"
#include "workflows/fix/caution.h"
#include "workflows/fix/fixer.h"
#include "workflows/fix/proof.h"
#include "workflows/fix/tally.h"

#include <fmt/core.h>

namespace cudagen::editing {
namespace {

/// Takes back what was done in the session since `before`, and tells what that was.
std::vector<FileChange> take_back(const Session::Snapshot& before, Session& session) {
    std::vector<FileChange> changes;
    for (auto& [path, after] : session.snapshot()) {
        if (before.contains(path)) session.put(path, before.at(path));
        else session.reload(path);
        std::optional<std::string> original;
        if (session.files().kind(path) == FileKind::file) original = session.files().read(path);
        if (original != after) changes.push_back({path, std::move(original), std::move(after)});
    }
    return changes;
}

/// What `attempt` changes in the session, which is left as it was. Empty if it returns false or cannot be done.
std::vector<FileChange> try_out(Session& session, const std::function<bool()>& attempt) {
    const Session::Snapshot before = session.snapshot();
    bool has_worked = false;
    try {
        has_worked = attempt();
    } catch (const Error&) {
        has_worked = false;
    } catch (...) {
        take_back(before, session);
        throw;
    }
    std::vector<FileChange> changes = take_back(before, session);
    if (!has_worked) changes.clear();
    return changes;
}

bool repair_alone(const Finding& finding, LintJob job, Session& session) {
    // The check of a source sees only the targets around it, and others may share what a build file sets.
    if (!edits_only_sources(finding)) job.inputs = finding.projects;
    const std::string identity = identity_of(finding);
    FixOptions options{.unsafe = finding.safety == FixSafety::unsafe};
    const LintRun before = run_lint(job, session);
    for (const Finding& other : before.result.findings)
        options.left_alone.insert(identity_of(other));
    options.left_alone.erase(identity);
    return fix_findings(job, options, session).cured.contains(identity);
}

bool suppress_alone(const Finding& finding, const FileCheck& check, Session& session) {
    const auto comment = suppression_for(finding, check.run.workspace);
    if (!comment) return false;
    session.apply({{comment->place, comment->line}});
    const LintRun after = run_lint(check.job, session);
    const Tally earlier(check.run.workspace, check.run.result.findings);
    const Tally later(after.workspace, after.result.findings);
    const std::string identity = identity_of(finding);
    const auto excuses_none = [](const Finding&) { return false; };
    return later.weight(identity) < earlier.weight(identity) && later.broken_since(earlier).empty() &&
           later.worse_than(earlier, excuses_none).empty() &&
           unintended_change(check.run.workspace, after.workspace, {}).empty();
}

std::string repair_title(const Finding& finding) {
    return fmt::format("Fix {}{}{}{}", finding.rule->name, finding.help.empty() ? "" : ": ", finding.help,
                       finding.safety == FixSafety::unsafe ? " (may change what the program or its build does)" : "");
}

} // namespace

std::vector<QuickFix> quick_fixes_for(const Finding& finding, const FileCheck& check,
                                      const std::vector<std::string>& workspace_folders, Session& session) {
    std::vector<std::string> editable = workspace_folders;
    append_all(editable, finding.projects);
    append_all(editable, check.job.inputs);
    session.allow_edits_in(editable);

    std::vector<QuickFix> fixes;
    if (finding.safety != FixSafety::none)
        fixes.push_back({repair_title(finding), finding.safety == FixSafety::safe,
                         try_out(session, [&] { return repair_alone(finding, check.job, session); })});
    fixes.push_back({fmt::format("Suppress {} here", finding.rule->name), false,
                     try_out(session, [&] { return suppress_alone(finding, check, session); })});
    std::erase_if(fixes, [](const QuickFix& fix) { return fix.changes.empty(); });
    return fixes;
}

} // namespace cudagen::editing
