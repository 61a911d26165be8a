#include "linter/engine.h"

#include "linter/settings/suppressions.h"
#include "support/parallel.h"
#include "support/source_file.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace cudagen {
namespace {

struct ProjectResult {
    std::vector<Finding> findings;
    std::vector<std::string> unchecked;
    std::vector<std::string> assumed_toolkits;
    bool concerns_cuda = false;
};

bool concerns_cuda(const Configuration& configuration) {
    if (configuration.uses_cuda) return true;
    for (const Target& target : configuration.targets)
        for (const Dependency& member : link_members(target))
            if (member.configuration != nullptr && member.configuration->uses_cuda) return true;
    return false;
}

auto key_of(const Finding& finding) {
    return std::tie(finding.where.file->path(), finding.where.begin, finding.rule->code, finding.subject);
}

void absorb(Finding& kept, Finding& other) {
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

std::vector<Finding> merged(std::deque<Finding>& findings) {
    std::vector<Finding*> order;
    for (Finding& finding : findings)
        if (finding.where) order.push_back(&finding);
    std::ranges::stable_sort(order, [](const Finding* a, const Finding* b) { return key_of(*a) < key_of(*b); });
    std::vector<Finding> result;
    for (Finding* finding : order) {
        if (!result.empty() && key_of(result.back()) == key_of(*finding)) absorb(result.back(), *finding);
        else result.push_back(std::move(*finding));
    }
    return result;
}

ProjectResult lint_project(const Workspace& workspace, const Project& project, const LintOptions& options) {
    ProjectResult result;
    std::deque<Finding> findings;
    for (const Configuration& configuration : project.configurations) {
        if (!project.requested || !concerns_cuda(configuration)) continue;
        result.concerns_cuda = true;
        RuleContext context(workspace, project, configuration, options);
        for (const Rule* rule : options.rules)
            if (rule->check != nullptr) context.run(*rule);
        std::ranges::move(context.findings(), std::back_inserter(findings));
        for (const Unchecked& unchecked : configuration.unchecked)
            add_unique(result.unchecked, unchecked.reason);
        for (const std::string& reason : context.unchecked_reasons())
            add_unique(result.unchecked, reason);
        if (configuration.uses_cuda && configuration.toolkit.is_assumed())
            add_unique(result.assumed_toolkits, configuration.toolkit.version.str());
    }
    result.findings = merged(findings);
    return result;
}

} // namespace

std::vector<const Rule*> default_rules() {
    std::vector<const Rule*> chosen;
    std::ranges::copy_if(all_rules(), std::back_inserter(chosen), &Rule::on_by_default);
    return chosen;
}

LintResult lint(const Workspace& workspace, const LintOptions& options) {
    std::vector<ProjectResult> results(workspace.projects.size());
    parallel_for(results.size(), options.jobs,
                 [&](std::size_t i) { results[i] = lint_project(workspace, *workspace.projects[i], options); });

    LintResult result{.notices = workspace.notices};
    std::deque<Finding> findings;
    std::map<std::string, std::size_t> assumed;
    for (std::size_t i = 0; i < results.size(); ++i) {
        const Project& project = *workspace.projects[i];
        result.projects += project.requested ? 1 : 0;
        result.cuda_projects += results[i].concerns_cuda ? 1U : 0U;
        std::ranges::move(results[i].findings, std::back_inserter(findings));
        for (std::string& reason : results[i].unchecked)
            result.unchecked.push_back({project.path, std::move(reason)});
        for (const std::string& version : results[i].assumed_toolkits)
            ++assumed[version];
    }
    for (const auto& [version, count] : assumed)
        result.notices.push_back(fmt::format("assumed CUDA {} for {} that name{} no toolkit; --toolkit sets another",
                                             version, count_of(count, "project"), count == 1 ? "s" : ""));
    for (const Rule* rule : options.rules) {
        WorkspaceContext context{workspace, *rule, findings};
        if (rule->check_workspace != nullptr) rule->check_workspace(context);
    }
    result.findings = merged(findings);
    apply_suppressions(workspace, options, result.findings);
    return result;
}

} // namespace cudagen
