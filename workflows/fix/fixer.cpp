#include "workflows/fix/fixer.h"

#include "support/paths.h"
#include "support/strings.h"
#include "workflows/fix/round.h"
#include "workflows/fix/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <utility>

namespace cudagen {
namespace {

/// The tree as it stands after some rounds.
struct Stage {
    Stage(const LintJob& job, const FileSystem& files)
        : run(run_lint(job, files)), tally(run.workspace, run.result.findings) {}

    LintRun run;
    Tally tally;
};

/// What the fixer has learnt of a project whose fixes went wrong.
struct Caution {
    /// It gets the fixes of one rule a round, so that the blame is clear.
    bool one_rule_at_a_time = false;
    /// A new finding counts against a fix even if a later round might repair it.
    bool strict = false;
};

class Fixer {
public:
    Fixer(const LintJob& job, const FixOptions& options, WorkingCopy& copy)
        : job_(job), selection_(job.read_options), options_(options), copy_(copy) {
        // Only the configurations that were asked for are repaired, but the others may share their values.
        job_.read_options.configuration.clear();
    }

    FixOutcome run() {
        stage_ = std::make_shared<Stage>(job_, copy_.files());
        // A fix that was refused may work once others are in, and a second run must find nothing to do.
        constexpr int most_passes = 5;
        for (int pass = 0; pass < most_passes; ++pass) {
            outcome_.refused.clear();
            const std::size_t before = outcome_.repaired_count();
            settle_without_harm();
            if (outcome_.refused.empty() || outcome_.repaired_count() == before) break;
        }
        return outcome_;
    }

private:
    [[nodiscard]] bool is_wanted(const Finding& finding) const {
        const bool allowed =
            finding.safety == FixSafety::safe || (finding.safety == FixSafety::unsafe && options_.unsafe);
        const auto selected = [&](const std::string& name) { return selection_.selects(name); };
        return allowed && (finding.configurations.empty() || std::ranges::any_of(finding.configurations, selected)) &&
               !outcome_.refused.contains(identity_of(finding));
    }

    /// A fault in code that the build only now reaches was there before, and is not the fix's doing.
    [[nodiscard]] bool is_uncovered(const Finding& finding) const {
        return options_.allows_new_findings ||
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
        const WorkingCopy::Snapshot files = copy_.snapshot();
        const auto repaired = outcome_.repaired;
        for (bool harmed = true; harmed;) {
            seen_.clear();
            cures_.clear();
            constexpr int most_rounds = 200;
            harmed = false;
            for (int round = 0; round < most_rounds && !harmed && play_round(); ++round)
                harmed = refuse_what_keeps_returning();
            for (const auto& [project, finding] :
                 stage_->tally.worse_than(start->tally, [&](const Finding& f) { return is_uncovered(f); }))
                harmed = !std::exchange(cautions_[project].strict, true) || harmed;
            if (!harmed) break;
            copy_.restore(files);
            stage_ = start;
            outcome_.repaired = repaired;
        }
    }

    [[nodiscard]] std::vector<edit::TextEdit> plan(const Finding& finding, edit::Planner& planner) const {
        std::vector<Intent> intents = finding.intents;
        std::erase_if(intents, [&](const Intent& intent) {
            return intent.configuration != nullptr && !selection_.selects(intent.configuration->name);
        });
        std::vector<edit::TextEdit> edits = planner.plan(intents);
        if (edits.empty()) throw edit::CannotEdit("there is nothing to change where the value is written");
        return edits;
    }

    Round plan_round() {
        edit::Planner planner(stage_->run.workspace, *stage_->run.files, copy_.permission());
        std::vector<const Finding*> wanted;
        for (const Finding& finding : stage_->run.result.findings)
            if (is_wanted(finding)) wanted.push_back(&finding);
        // The repair of an error often takes the notes about the same value with it.
        std::ranges::stable_sort(wanted, std::greater{}, &Finding::severity);
        Round round;
        std::map<std::string_view, const Finding*> first_in_project;
        for (const Finding* finding : wanted) {
            const auto has_to_wait = [&](const std::string& project) {
                const auto first = first_in_project.find(project);
                if (first == first_in_project.end() || first->second->rule == finding->rule) return false;
                return cautions_[project].one_rule_at_a_time ||
                       (finding->severity == Severity::note && first->second->severity != Severity::note);
            };
            if (std::ranges::any_of(finding->projects, has_to_wait)) continue;
            try {
                if (round.add({finding, plan(*finding, planner)}))
                    for (const std::string& project : finding->projects)
                        first_in_project.emplace(project, finding);
            } catch (const Error& error) {
                outcome_.refused.emplace(identity_of(*finding), error.what());
            }
        }
        return round;
    }

    /// The projects that the round has harmed, each with the reason to give.
    std::map<std::string, std::string> harm_in(const Stage& next) {
        std::map<std::string, std::string> harm;
        for (const auto& [project, cause] : next.tally.broken_since(stage_->tally))
            harm.emplace(project, "the result could not be read: " + cause);
        const auto is_excused = [&](const Finding& finding) {
            const auto is_strict = [&](const std::string& project) { return cautions_[project].strict; };
            return is_uncovered(finding) || (is_wanted(finding) && std::ranges::none_of(finding.projects, is_strict));
        };
        for (const auto& [project, finding] : next.tally.worse_than(stage_->tally, is_excused))
            harm.emplace(project, fmt::format("it would cause {}: {}", finding->rule->name, finding->message));
        return harm;
    }

    void blame(const Round& round, const std::string& project, const std::string& reason) {
        std::vector<const Finding*> suspects;
        for (const PlannedFix& fix : round.fixes())
            if (std::ranges::find(fix.finding->projects, project) != fix.finding->projects.end())
                suspects.push_back(fix.finding);
        if (suspects.empty()) suspects = neighbours_of(round, project);
        const auto has_other_rule = [&](const Finding* suspect) { return suspect->rule != suspects.front()->rule; };
        bool narrowed = false;
        for (const Finding* suspect : suspects)
            for (const std::string& own : suspect->projects)
                if (std::ranges::any_of(suspects, has_other_rule))
                    narrowed = !std::exchange(cautions_[own].one_rule_at_a_time, true) || narrowed;
        if (narrowed) return;
        for (const Finding* suspect : suspects)
            outcome_.refused.emplace(identity_of(*suspect), reason);
    }

    /// For a project that was harmed through a sheet or a library: the fixes nearest to it in the tree.
    static std::vector<const Finding*> neighbours_of(const Round& round, std::string_view project) {
        std::vector<const Finding*> nearest;
        for (std::string_view folder = project; nearest.empty();) {
            folder = paths::parent(folder) == folder ? "" : paths::parent(folder);
            for (const PlannedFix& fix : round.fixes())
                if (fix.edits.front().span.file->path().starts_with(folder)) nearest.push_back(fix.finding);
        }
        return nearest;
    }

    /// Two fixes that undo each other bring a file back to bytes that it has had.
    bool goes_in_circles(const PlannedFix& fix) {
        return std::ranges::all_of(fix.edits, [&](const edit::TextEdit& edit) {
            const std::string& path = edit.span.file->path();
            return seen_[path].contains(StringHash{}(copy_.files().read(path)));
        });
    }

    /// False once there is nothing left to try.
    bool play_round() {
        const Round round = plan_round();
        if (round.fixes().empty()) return false;
        if (options_.report_progress != nullptr &&
            std::chrono::steady_clock::now() - started_ > std::chrono::seconds(1))
            options_.report_progress("checking " + count_of(round.fixes().size(), "repair"));
        const WorkingCopy::Snapshot before = copy_.snapshot();
        const std::vector<edit::TextEdit> edits = round.edits();
        std::set<const SourceFile*> files;
        for (const edit::TextEdit& edit : edits)
            files.insert(edit.span.file);
        for (const SourceFile* file : files) {
            seen_[file->path()].insert(StringHash{}(file->bytes()));
            edited_files_.insert(file->path());
        }
        copy_.apply(edits);
        auto next = std::make_shared<Stage>(job_, copy_.files());

        const auto harm = harm_in(*next);
        for (const auto& [project, reason] : harm)
            blame(round, project, reason);
        bool holds = harm.empty();
        for (const PlannedFix& fix : round.fixes()) {
            if (next->tally.improves(stage_->tally, *fix.finding) && !goes_in_circles(fix)) continue;
            outcome_.refused.emplace(identity_of(*fix.finding), "the change would not have cured it");
            holds = false;
        }
        if (!holds) {
            copy_.restore(before);
            return true;
        }
        std::set<std::string> cured;
        for (const PlannedFix& fix : round.fixes()) {
            ++outcome_.repaired[fix.finding->rule->name];
            if (std::string identity = identity_of(*fix.finding); !next->tally.has(identity))
                cured.insert(std::move(identity));
        }
        for (const std::string& identity : cured)
            ++cures_[identity];
        stage_ = std::move(next);
        return true;
    }

    LintJob job_;
    ReadOptions selection_;
    const FixOptions& options_;
    WorkingCopy& copy_;
    std::shared_ptr<const Stage> stage_;
    FixOutcome outcome_;
    std::map<std::string, Caution> cautions_;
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

void FixOutcome::explain(std::vector<Finding>& findings) const {
    for (Finding& finding : findings) {
        const auto reason = refused.find(identity_of(finding));
        if (reason == refused.end() || finding.safety == FixSafety::none) continue;
        finding.safety = FixSafety::none;
        finding.help += fmt::format("{}(not done for you: {})", finding.help.empty() ? "" : " ", reason->second);
    }
}

FixOutcome fix_findings(const LintJob& job, const FixOptions& options, WorkingCopy& copy) {
    return Fixer(job, options, copy).run();
}

} // namespace cudagen
