#include "workflows/fix/fixer.h"

#include "support/text/strings.h"
#include "workflows/fix/caution.h"
#include "workflows/fix/proof.h"
#include "workflows/fix/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

namespace cudagen {
namespace {

/// The tree as it stands after some rounds.
struct Stage {
    Stage(const LintJob& job, Session& session)
        : run(run_lint(job, session)), tally(run.workspace, run.result.findings) {}

    LintRun run;
    Tally tally;
};

class Fixer {
public:
    Fixer(const LintJob& job, const FixOptions& options, Session& session)
        : job_(job), selection_(job.read_options), options_(options), session_(session) {
        // Only the configurations that were asked for are repaired, but the others may share their values.
        job_.read_options.configuration.clear();
    }

    FixOutcome run() {
        stage_ = std::make_shared<Stage>(job_, session_);
        const std::vector<std::string> found = stage_->tally.identities();
        // A fix that was refused may work once others are in, and a second run must find nothing to do.
        constexpr int most_passes = 5;
        for (int pass = 0; pass < most_passes; ++pass) {
            outcome_.refused.clear();
            const std::size_t before = outcome_.repaired_count();
            settle_without_harm();
            if (outcome_.refused.empty() || outcome_.repaired_count() == before) break;
        }
        for (const std::string& identity : found)
            if (!stage_->tally.has(identity)) outcome_.cured.insert(identity);
        std::erase_if(outcome_.refused, [&](const auto& entry) { return !stage_->tally.has(entry.first); });
        return outcome_;
    }

private:
    [[nodiscard]] bool is_wanted(const Finding& finding) const {
        const bool allowed =
            finding.safety == FixSafety::safe || (finding.safety == FixSafety::unsafe && options_.unsafe);
        const auto selected = [&](const std::string& name) { return selection_.selects(name); };
        return allowed && (finding.configurations.empty() || std::ranges::any_of(finding.configurations, selected)) &&
               !outcome_.refused.contains(identity_of(finding)) && !options_.left_alone.contains(identity_of(finding));
    }

    /// A fault in code that the build only now reaches was there before, and is not the fix's doing.
    [[nodiscard]] bool is_uncovered(const Finding& finding) const {
        // A compiler stops at its first errors, so mending one brings the next to light.
        return options_.allows_new_findings || finding.rule->name == "compile-error" ||
               (finding.rule->family() == "source" && finding.severity != Severity::error &&
                !edited_files_.contains(finding.where.file->path()));
    }

    /// A finding that had to be cured three times is brought back by another fix. False if there is none.
    bool refuse_what_keeps_returning() {
        bool found = false;
        for (const auto& [identity, times] : cures_)
            if (times >= 3) found = outcome_.refused.emplace(identity, "another fix would undo it").second || found;
        return found;
    }

    /// Rounds let a fix cause a finding that has a fix of its own. Where that did not work out, this starts over.
    void settle_without_harm() {
        const std::shared_ptr<const Stage> start = stage_;
        const Session::Snapshot files = session_.snapshot();
        const FixOutcome earlier = outcome_;
        for (bool harmed = true; harmed;) {
            seen_.clear();
            cures_.clear();
            constexpr int most_rounds = 200;
            harmed = false;
            for (int round = 0; round < most_rounds && !harmed && play_round(); ++round)
                harmed = refuse_what_keeps_returning();
            for (const auto& [project, finding] :
                 stage_->tally.worse_than(start->tally, [&](const Finding& f) { return is_uncovered(f); }))
                harmed = strict_projects_.insert(project).second || harmed;
            if (!harmed) break;
            session_.restore(files);
            stage_ = start;
            outcome_.repaired = earlier.repaired;
            outcome_.cured = earlier.cured;
            outcome_.repaired_lines = earlier.repaired_lines;
        }
    }

    [[nodiscard]] PlannedFix plan(const Finding& finding, edit::Planner& planner) const {
        PlannedFix fix{&finding, finding.intents};
        std::erase_if(fix.intents, [&](const Intent& intent) {
            return intent.configuration != nullptr && !selection_.selects(intent.configuration->name);
        });
        fix.edits = planner.plan(fix.intents, caution_.reach_for(finding));
        if (fix.edits.empty()) throw edit::CannotEdit("there is nothing to change where the value is written");
        return fix;
    }

    /// What the first form of a fix would have done says more than why there is no narrower one.
    void refuse(const Finding& finding, const std::string& reason) {
        const std::string identity = identity_of(finding);
        const auto first = first_harm_.find(identity);
        const bool was_narrowed =
            first != first_harm_.end() && caution_.reach_for(finding) == edit::Reach::point_of_use;
        outcome_.refused_lines.insert(identity_with_line(finding));
        outcome_.refused.emplace(identity, was_narrowed ? first->second : reason);
    }

    Round plan_round() {
        edit::Planner planner(stage_->run.workspace, *stage_->run.files, session_.permission());
        std::vector<const Finding*> wanted;
        for (const Finding& finding : stage_->run.result.findings)
            if (is_wanted(finding)) wanted.push_back(&finding);
        std::ranges::stable_sort(wanted, std::greater{}, &Finding::severity);
        Round round;
        std::map<std::string_view, const Finding*> first_in_project;
        for (const Finding* finding : wanted) {
            const auto has_to_wait = [&](const std::string& project) {
                const auto first = first_in_project.find(project);
                return first != first_in_project.end() && caution_.must_wait(*finding, *first->second, project);
            };
            if (std::ranges::any_of(finding->projects, has_to_wait)) continue;
            try {
                if (round.add(plan(*finding, planner)))
                    for (const std::string& project : finding->projects)
                        first_in_project.emplace(project, finding);
            } catch (const Error& error) {
                refuse(*finding, error.what());
            }
        }
        return round;
    }

    void blame(const std::vector<const Finding*>& suspects, const std::string& reason) {
        for (const Finding* suspect : suspects)
            if (caution_.reach_for(*suspect) == edit::Reach::where_written) first_harm_[identity_of(*suspect)] = reason;
        if (caution_.learn(suspects)) return;
        for (const Finding* suspect : suspects)
            refuse(*suspect, reason);
    }

    /// Whether the builds changed only as the round's fixes ask, and have no new errors or warnings.
    bool does_no_harm(const Round& round, const Stage& next) {
        // The same fixes may harm several projects, and are blamed once.
        std::map<std::vector<const Finding*>, std::string> harm;
        for (auto& [project, change] : unintended_changes(stage_->run.workspace, next.run.workspace, round.intents())) {
            std::vector<const Finding*> suspects = round.fixes_near(project);
            const auto leaves_builds = [](const Finding* suspect) { return edits_only_sources(*suspect); };
            if (!std::ranges::all_of(suspects, leaves_builds)) std::erase_if(suspects, leaves_builds);
            harm.emplace(std::move(suspects), std::move(change));
        }
        const auto is_excused = [&](const Finding& finding) {
            const auto is_strict = [&](const std::string& project) { return strict_projects_.contains(project); };
            return is_uncovered(finding) || (is_wanted(finding) && std::ranges::none_of(finding.projects, is_strict));
        };
        if (harm.empty())
            for (const auto& [project, finding] : next.tally.worse_than(stage_->tally, is_excused))
                harm.emplace(round.fixes_near(project),
                             fmt::format("it would cause {}: {}", finding->rule->name, finding->message));
        std::set<const Finding*> blamed;
        for (const auto& [suspects, reason] : harm) {
            if (std::ranges::any_of(suspects, [&](const Finding* one) { return blamed.contains(one); })) continue;
            blamed.insert(suspects.begin(), suspects.end());
            blame(suspects, reason);
        }
        return harm.empty();
    }

    /// Whether each finding of the round is gone. Two fixes that undo each other bring back bytes that a file has had.
    bool cures_all(const Round& round, const Stage& next) {
        std::set<std::string_view> back_again;
        for (const SourceFile* file : round.files())
            if (seen_[file->path()].contains(StringHash{}(session_.files().read(file->path()))))
                back_again.insert(file->path());
        std::map<std::string, std::size_t> due;
        for (const PlannedFix& fix : round.fixes())
            due[identity_of(*fix.finding)] += selection_.configuration.empty() ? weight_of(*fix.finding) : 1;
        bool cured = true;
        for (const PlannedFix& fix : round.fixes()) {
            const std::string identity = identity_of(*fix.finding);
            const auto is_back = [&](const edit::TextEdit& edit) {
                return back_again.contains(edit.span.file->path());
            };
            if (next.tally.weight(identity) + due.at(identity) <= stage_->tally.weight(identity) &&
                !std::ranges::all_of(fix.edits, is_back))
                continue;
            refuse(*fix.finding, "the change would not have cured it");
            cured = false;
        }
        return cured;
    }

    void count_as_repaired(const Round& round, const Stage& next) {
        std::set<std::string> gone;
        for (const PlannedFix& fix : round.fixes()) {
            ++outcome_.repaired[fix.finding->rule->name];
            outcome_.repaired_lines.insert(identity_with_line(*fix.finding));
            const std::string& identity = *outcome_.cured.insert(identity_of(*fix.finding)).first;
            if (!next.tally.has(identity) && gone.insert(identity).second) ++cures_[identity];
        }
    }

    /// False once there is nothing left to try.
    bool play_round() {
        const Round round = plan_round();
        if (round.fixes().empty()) return false;
        if (options_.report_progress != nullptr &&
            std::chrono::steady_clock::now() - started_ > std::chrono::seconds(1))
            options_.report_progress("checking " + count_of(round.fixes().size(), "repair"));
        const Session::Snapshot before = session_.snapshot();
        for (const SourceFile* file : round.files()) {
            seen_[file->path()].insert(StringHash{}(file->bytes()));
            edited_files_.insert(file->path());
        }
        session_.apply(round.edits());
        auto next = std::make_shared<Stage>(job_, session_);
        if (does_no_harm(round, *next) && cures_all(round, *next)) {
            count_as_repaired(round, *next);
            stage_ = std::move(next);
        } else {
            session_.restore(before);
        }
        return true;
    }

    LintJob job_;
    ReadOptions selection_;
    const FixOptions& options_;
    Session& session_;
    std::shared_ptr<const Stage> stage_;
    FixOutcome outcome_;
    Caution caution_;
    /// In these, a new finding counts against a fix even if a later round might repair it.
    std::set<std::string> strict_projects_;
    /// What each fix did wrong before it was narrowed.
    std::map<std::string, std::string> first_harm_;
    /// Digests of the contents that each file has had.
    std::map<std::string, std::set<std::size_t>> seen_;
    /// How often each finding went away.
    std::map<std::string, int> cures_;
    std::set<std::string> edited_files_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

} // namespace

std::size_t FixOutcome::repaired_count() const {
    std::size_t count = 0;
    for (const auto& [rule, findings] : repaired)
        count += findings;
    return count;
}

void FixOutcome::explain(Finding& finding) const {
    const auto reason = finding.safety == FixSafety::none ? refused.end() : refused.find(identity_of(finding));
    if (reason == refused.end()) return;
    finding.safety = FixSafety::none;
    finding.help += fmt::format("{}(not done for you: {})", finding.help.empty() ? "" : " ", reason->second);
}

void FixOutcome::explain(std::vector<Finding>& findings) const {
    for (Finding& finding : findings)
        explain(finding);
}

FixOutcome fix_findings(const LintJob& job, const FixOptions& options, Session& session) {
    return Fixer(job, options, session).run();
}

} // namespace cudagen
