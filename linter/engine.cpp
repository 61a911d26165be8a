#include "linter/engine.h"

#include "linter/settings/suppressions.h"
#include "support/cancelled.h"
#include "support/system/parallel.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace cudagen {
namespace {

/// Some rules on one configuration: a job for one thread.
struct Job {
    const Project* project = nullptr;
    const Configuration* configuration = nullptr;
    std::span<const Rule* const> rules;
    std::vector<Finding> findings;
    std::vector<std::string> unchecked;
};

auto key_of(const Finding& finding) {
    return std::tie(finding.where.file->path(), finding.where.begin, finding.rule->code, finding.subject);
}

std::vector<Finding> merged(std::deque<Finding>& findings) {
    std::vector<Finding*> order;
    for (Finding& finding : findings)
        if (finding.where) order.push_back(&finding);
    std::ranges::stable_sort(order, [](const Finding* a, const Finding* b) { return key_of(*a) < key_of(*b); });
    std::vector<Finding> result;
    for (Finding* finding : order) {
        if (!result.empty() && key_of(result.back()) == key_of(*finding)) merge_finding(result.back(), *finding);
        else result.push_back(std::move(*finding));
    }
    return result;
}

/// A large configuration is split by rule, since threads for its project's other configurations would only wait for
/// the same analyses.
void add_jobs(const Project& project, std::span<const Rule* const> rules, std::vector<Job>& jobs) {
    constexpr std::size_t many_sources = 100;
    for (const Configuration& configuration : project.configurations) {
        if (!project.requested || !concerns_cuda(configuration)) continue;
        std::size_t sources = 0;
        for (const Target& target : configuration.targets)
            sources += target.sources.size();
        if (sources < many_sources || rules.empty()) jobs.push_back({&project, &configuration, rules});
        else
            for (std::size_t i = 0; i < rules.size(); ++i)
                jobs.push_back({&project, &configuration, rules.subspan(i, 1)});
    }
}

void run_job(Job& job, const Workspace& workspace, const LintOptions& options) {
    RuleContext context(workspace, *job.project, *job.configuration, options);
    for (const Rule* rule : job.rules)
        if (rule->check != nullptr) context.run(*rule, [&] { rule->check(context); });
    job.findings = merged(context.findings());
    job.unchecked = context.unchecked_reasons();
}

/// Adds what the jobs of one project found, and counts it under the toolkits that were assumed for it.
void gather(std::span<Job> jobs, LintResult& result, std::deque<Finding>& findings,
            std::map<std::string, std::size_t>& assumed) {
    std::vector<std::string> reasons;
    std::vector<std::string> versions;
    for (Job& job : jobs) {
        std::ranges::move(job.findings, std::back_inserter(findings));
        job.findings = {};
        for (const Unchecked& unchecked : job.configuration->unchecked)
            add_unique(reasons, unchecked.reason);
        for (const std::string& reason : job.unchecked)
            add_unique(reasons, reason);
        if (job.configuration->uses_cuda && job.configuration->toolkit.is_assumed())
            add_unique(versions, job.configuration->toolkit.version.str());
    }
    ++result.cuda_projects;
    for (std::string& reason : reasons)
        result.unchecked.push_back({jobs.front().project->path, std::move(reason)});
    for (const std::string& version : versions)
        ++assumed[version];
}

} // namespace

void merge_finding(Finding& kept, Finding& other) {
    if (other.severity > kept.severity) {
        kept.severity = other.severity;
        kept.message = std::move(other.message);
        kept.consequence = std::move(other.consequence);
        kept.help = std::move(other.help);
    }
    for (RelatedPlace& place : other.related)
        if (constexpr std::size_t most_related = 4; kept.related.size() < most_related)
            kept.relate(place.where, std::move(place.message));
    // Findings arrive in the order of their projects, so a repeated project is the last one.
    for (std::string& project : other.projects)
        if (kept.projects.back() != project) kept.projects.push_back(std::move(project));
    for (const std::string& configuration : other.configurations)
        add_unique(kept.configurations, configuration);
    kept.safety = std::max(kept.safety, other.safety);
    std::ranges::move(other.intents, std::back_inserter(kept.intents));
}

void add_findings(std::vector<Finding>& findings, std::vector<Finding> more) {
    const auto precedes = [](const Finding& a, const Finding& b) { return key_of(a) < key_of(b); };
    const auto same = [](const Finding& a, const Finding& b) { return key_of(a) == key_of(b); };
    if (more.empty()) return;
    std::ranges::move(more, std::back_inserter(findings));
    std::ranges::stable_sort(findings, precedes);
    findings.erase(std::ranges::unique(findings, same).begin(), findings.end());
}

LintResult lint(const Workspace& workspace, const LintOptions& options, const std::stop_token& stop,
                std::span<const SourceFile* const> parts) {
    LintResult result{.notices = workspace.notices};
    std::vector<Job> jobs;
    for (const auto& project : workspace.projects) {
        result.projects += project->requested ? 1U : 0U;
        add_jobs(*project, options.rules, jobs);
    }
    parallel_for(jobs.size(), options.jobs, [&](std::size_t i) {
        throw_if_cancelled(stop);
        run_job(jobs[i], workspace, options);
    });

    std::deque<Finding> findings;
    std::map<std::string, std::size_t> assumed;
    for (auto first = jobs.begin(); first != jobs.end();) {
        const auto end = std::find_if(first, jobs.end(), [&](const Job& job) { return job.project != first->project; });
        gather({std::exchange(first, end), end}, result, findings, assumed);
    }
    for (const auto& [version, count] : assumed)
        result.notices.push_back(fmt::format("assumed CUDA {} for {} that name{} no toolkit; --toolkit sets another",
                                             version, count_of(count, "project"), count == 1 ? "s" : ""));
    for (const Rule* rule : options.rules) {
        WorkspaceContext context{workspace, *rule, findings};
        if (rule->check_workspace != nullptr) rule->check_workspace(context);
    }
    result.findings = merged(findings);
    apply_suppressions(workspace, options, result.findings, parts);
    return result;
}

} // namespace cudagen
