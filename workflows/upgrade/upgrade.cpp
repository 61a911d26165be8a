#include "workflows/upgrade/upgrade.h"

#include "model/build_system.h"
#include "support/files/paths.h"
#include "support/system/process.h"
#include "support/text/strings.h"
#include "workflows/compile/lint_step.h"
#include "workflows/fix/tally.h"
#include "workflows/upgrade/trial.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace upgrading {

std::string folder_of(const std::string& path, const FileSystem& files) {
    return files.kind(path) == FileKind::folder ? path : std::string(paths::parent(path));
}

std::string how_to_build(const Project& project, const Host& host) {
    const auto quote = host.is_windows() ? quote_for_windows : quote_for_shell;
    BuildWords words{.folder = quote(paths::relative(paths::parent(project.path), working_folder())),
                     .file = quote(paths::filename(project.path)),
                     .on_windows = host.is_windows()};
    for (const std::string& argument : project.build_arguments)
        words.arguments += ' ' + quote(argument);
    return project.build_system->how_to_build(words);
}

class Upgrader {
public:
    Upgrader(const UpgradeRequest& request, const Host& host, Session& session)
        : request_(request), host_(host), session_(session), obstacles_(host), job_(request.job) {
        job_.read_options.toolkit = request.toolkit;
        if (request.compile) compile::aim_at_installed_torch(job_.read_options, host);
        job_.checks_unbuilt_sources = false;
        job_.check_further = [this](const Reading& reading, LintResult& result) { keep_obstacles(reading, result); };
    }

    UpgradeOutcome run() {
        refuse_what_the_toolkit_lacks(request_);
        std::optional<Trial> trial = prepare_trial();
        const LintRun first = run_lint(job_, session_);
        refuse_without_cuda(first);
        for (const Finding& finding : first.result.findings)
            found_at_first_.insert(identity_of(finding));
        move_projects(first);
        // The rules need no compiler, so they go first, and leave it fewer rounds.
        LintRun run = repair();
        if (trial) {
            trial_.emplace(std::move(*trial));
            run = repair();
        }
        conclude(std::move(run));
        return std::move(outcome_);
    }

private:
    std::optional<Trial> prepare_trial() {
        try {
            if (request_.compile) return Trial(host_, request_.toolkit, job_.read_options, request_.report_progress);
            outcome_.not_compiled_because = "--no-compile was given";
        } catch (const Error& absent) {
            outcome_.not_compiled_because = absent.what();
        }
        return std::nullopt;
    }

    void refuse_without_cuda(const LintRun& run) const {
        if (run.result.cuda_projects > 0) return;
        if (run.workspace.failures.empty()) throw Error(fmt::format("no project in {} uses CUDA", job_.inputs.front()));
        const ReadFailure& failure = run.workspace.failures.front();
        throw Error(fmt::format("{}: {}", describe_place(failure.where, working_folder()), failure.message));
    }

    [[nodiscard]] bool is_in_broken_project(const Finding& finding) const {
        return std::ranges::any_of(finding.projects,
                                   [&](const std::string& project) { return broken_.contains(project); });
    }

    /// A warning may be a false alarm, and a compiler that accepts the project shows that it is.
    [[nodiscard]] bool breaks(const Finding& finding, const std::string& project) const {
        if (finding.severity == Severity::error) return true;
        const bool is_about_this_machine =
            finding.rule->name == "compile-error" && !finding.subject.starts_with("removed-api");
        if (asks_for_review(finding) || is_about_this_machine) return false;
        const bool nothing_compiles = trial_ ? trial_->last().compiled.empty() && trial_->last().failed.empty()
                                             : outcome_.compiled() == std::nullopt;
        return nothing_compiles ? is_one_of(finding.rule->family(), {"source", "architectures"})
                                : trial_ && trial_->last().failed_projects.contains(project);
    }

    /// Outside the path that was given, a submodule is somebody else's.
    [[nodiscard]] bool edits_other_repository(const Intent& intent) const {
        if (!intent.at.span) return false;
        const std::string& path = intent.at.span.file->path();
        const std::string given = folder_of(job_.inputs.front(), session_.files());
        return !paths::is_inside(path, given) &&
               repository_around(path, session_.files()) != repository_around(given, session_.files());
    }

    /// Keeps each obstacle as it was first seen, for the report.
    void remember(const Reading& reading, const std::vector<Finding>& findings) {
        std::multimap<std::string, Finding> fresh;
        for (const Finding& finding : findings)
            if (std::string identity = identity_of(finding); !seen_.contains(identity))
                fresh.emplace(std::move(identity), finding)->second.intents.clear();
        if (!fresh.empty()) outcome_.readings.push_back({.files = reading.files, .source_texts = reading.source_texts});
        seen_.merge(fresh);
    }

    void keep_obstacles(const Reading& reading, LintResult& result) {
        if (trial_) trial_->add_errors(reading, obstacles_, result);
        obstacles_.select(reading.workspace, result.findings);
        for (const Finding& finding : result.findings)
            for (const std::string& project : finding.projects)
                if (breaks(finding, project)) broken_.insert(project);
        std::erase_if(result.findings, [&](const Finding& finding) {
            return !is_in_broken_project(finding) && !asks_for_review(finding) && finding.rule->name != "compile-error";
        });
        for (Finding& finding : result.findings) {
            const bool is_outside = std::ranges::any_of(
                finding.intents, [&](const Intent& intent) { return edits_other_repository(intent); });
            if (is_outside) finding.help += " (not done for you: the file is outside this repository)";
            if (is_outside || !is_in_broken_project(finding) || asks_for_review(finding))
                finding.safety = FixSafety::none;
        }
        remember(reading, result.findings);
    }

    /// `--arch` takes the place of a project's architectures only if it could not build for them.
    void move_projects(const LintRun& run) {
        std::set<std::string> needs_architectures;
        for (const Finding& finding : run.result.findings)
            if (is_one_of(finding.rule->name, {"arch-unsupported", "feature-needs-arch"}))
                needs_architectures.insert(finding.projects.begin(), finding.projects.end());
        for (const bool sets_architectures : {true, false}) {
            RetargetRequest move = request_;
            move.job.read_options.torch = job_.read_options.torch;
            if (!sets_architectures) move.architectures.clear();
            for (const auto& project : run.workspace.projects)
                if (broken_.contains(project->path) && project->build_system->editor != nullptr &&
                    needs_architectures.contains(project->path) == sets_architectures)
                    move.job.only_projects.insert(project->path);
            if (!move.job.only_projects.empty()) move_together(move);
        }
    }

    void move_together(const RetargetRequest& move) {
        const Session::Snapshot files = session_.snapshot();
        try {
            const RetargetOutcome moved = retarget(move, session_);
            for (const std::string& phrase : moved.done)
                add_unique(outcome_.moves, phrase);
            lost_gpus_.insert(moved.lost_gpus.begin(), moved.lost_gpus.end());
            // What a refused step was to repair is still among the findings.
            std::ranges::copy_if(moved.by_hand, std::back_inserter(by_hand_), std::not_fn(&TaskByHand::was_refused));
        } catch (const Error& error) {
            session_.restore(files);
            by_hand_.push_back({*move.job.only_projects.begin(), error.what()});
        }
    }

    /// Gives a lint of the result.
    LintRun repair() {
        LintRun run = run_lint(job_, session_);
        const auto has_fix = [](const Finding& finding) { return finding.safety != FixSafety::none; };
        if (std::ranges::none_of(run.result.findings, has_fix)) return run;
        const FixOptions options{
            .unsafe = true, .allows_new_findings = true, .report_progress = request_.report_progress};
        const FixOutcome fixed = fix_findings(job_, options, session_);
        cured_.insert(fixed.cured.begin(), fixed.cured.end());
        run = run_lint(job_, session_);
        fixed.explain(run.result.findings);
        return run;
    }

    void list_repairs(const std::vector<Finding>& left) {
        std::set<std::string> still_there;
        for (const Finding& finding : left)
            still_there.insert(identity_of(finding));
        if (session_.changes().empty()) return;
        for (const auto& [identity, finding] : seen_) {
            const bool is_repaired = still_there.contains(identity)
                                         ? cured_.contains(identity) && finding.safety != FixSafety::none
                                         : cured_.contains(identity) || found_at_first_.contains(identity);
            if (is_repaired) add_findings(outcome_.repaired, {finding});
        }
    }

    void conclude(LintRun run) {
        std::vector<Finding>& left = run.result.findings;
        list_repairs(left);
        add_findings(left, marked_tasks(run.workspace));
        for (const TaskByHand& task : by_hand_)
            if (const SourceFile* file = run.files->try_load(task.file))
                add_findings(left, {{.rule = find_rule("toolkit-not-available"),
                                     .severity = Severity::warning,
                                     .where = file->span(0, 0),
                                     .subject = task.task,
                                     .message = task.task,
                                     .projects = {task.file}}});
        for (const auto& project : run.workspace.projects)
            if (project->requested && std::ranges::any_of(project->configurations, &Configuration::uses_cuda))
                add_unique(outcome_.next_steps, how_to_build(*project, host_));
        if (trial_) {
            outcome_.sources_compiled = trial_->last().compiled.size();
            outcome_.sources_failed = trial_->last().failed.size();
            if (outcome_.sources_compiled + outcome_.sources_failed == 0)
                outcome_.not_compiled_because = "no source could be given to a compiler";
        }
        outcome_.lost_gpus.assign(lost_gpus_.begin(), lost_gpus_.end());
        outcome_.left = std::move(run.result);
        std::ranges::move(run.further_readings, std::back_inserter(outcome_.readings));
        outcome_.readings.push_back(std::move(static_cast<Reading&>(run)));
    }

    const UpgradeRequest& request_;
    const Host& host_;
    Session& session_;
    Obstacles obstacles_;
    LintJob job_;
    /// Set once the compiler takes part.
    std::optional<Trial> trial_;
    /// The paths of the projects that were found not to build. No other is changed.
    std::set<std::string> broken_;
    /// These three go by identity_of().
    std::multimap<std::string, Finding> seen_;
    std::set<std::string> found_at_first_;
    std::set<std::string> cured_;
    std::set<Architecture> lost_gpus_;
    std::vector<TaskByHand> by_hand_;
    UpgradeOutcome outcome_;
};

} // namespace upgrading

std::string repository_around(const std::string& path, const FileSystem& files) {
    std::string start = upgrading::folder_of(path, files);
    for (std::string folder = start;; folder = std::string(paths::parent(folder))) {
        if (files.kind(paths::resolve(folder, ".git")) != FileKind::missing) return folder;
        if (paths::parent(folder) == folder) return start;
    }
}

UpgradeOutcome upgrade(const UpgradeRequest& request, const Host& host, Session& session) {
    return upgrading::Upgrader(request, host, session).run();
}

} // namespace cudagen
