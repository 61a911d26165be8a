#include "workflows/upgrade/trial.h"

#include "linter/settings/suppressions.h"
#include "support/error.h"
#include "workflows/session/discovery.h"
#include "workflows/upgrade/error_repairs.h"
#include "workflows/upgrade/missing_headers.h"
#include "workflows/upgrade/other_machine.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::upgrading {
namespace {

/// What will fail here, though the sources compile.
void add_faults_beyond_sources(RuleContext context, FileCache& files, const compile::Options& options,
                               std::vector<Finding>& findings) {
    context.run(*find_rule("removed-api"), [&] { report_endless_shuffles(context); });
    if (!context.configuration.is_windows() && !options.host.is_windows()) {
        context.run(*find_rule("compile-error"), [&] {
            report_absent_compilers(context, options.host);
            report_absent_toolkit(context, options.toolkits.front(), options.host);
            report_common_variables(context, options.host);
        });
        context.run(*find_rule("missing-prerequisite"),
                    [&] { report_stale_dependencies(context, files, options.host); });
    }
    for (Finding& found : context.findings()) {
        const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
            return other.rule == found.rule && other.where == found.where && other.subject == found.subject;
        });
        if (known == findings.end()) findings.push_back(std::move(found));
        else merge_finding(*known, found);
    }
}

InstalledToolkit toolkit_to_compile_with(const Host& host, Version version) {
    const std::vector<InstalledToolkit> installed = find_installed_toolkits(host);
    if (const InstalledToolkit* toolkit = installed_toolkit(installed, version)) return *toolkit;
    throw Error(fmt::format("the nvcc of CUDA {} is not installed", version.str()));
}

/// An optimised configuration is preferred, since that is the one that people run.
std::set<const Source*> sources_to_compile(const Workspace& workspace, const Obstacles& obstacles) {
    std::set<const Source*> chosen;
    for (const auto& project : workspace.projects) {
        std::vector<const Configuration*> configurations = obstacles.configurations_of(*project);
        std::erase_if(configurations, [](const Configuration* one) { return one->bits == 32; });
        std::ranges::stable_partition(configurations, [](const Configuration* one) { return one->optimised.is(true); });
        std::set<std::tuple<std::string_view, std::string_view, const source::Unit*>> seen;
        for (const Configuration* configuration : configurations)
            for (const Target& target : configuration->targets)
                for (const Source& source : target.sources)
                    if (source.compiler != Compiler::none &&
                        seen.emplace(target.name, source.path, source.code.get()).second)
                        chosen.insert(&source);
    }
    return chosen;
}

} // namespace

Trial::Trial(const Host& host, Version toolkit, const ReadOptions& options, void (*report_progress)(std::string_view))
    : options_{.host = host,
               .toolkits = {toolkit_to_compile_with(host, toolkit)},
               .jobs = options.jobs,
               .report_progress = report_progress,
               .earlier = std::make_shared<compile::EarlierRuns>()},
      read_options_(options) {}

void Trial::add_errors(const Reading& reading, const Obstacles& obstacles, LintResult& result) {
    for (const auto& project : reading.workspace.projects)
        for (const Configuration* configuration : obstacles.configurations_of(*project))
            if (project->requested && concerns_cuda(*configuration))
                add_faults_beyond_sources({reading.workspace, *project, *configuration, LintOptions()}, *reading.files,
                                          options_, result.findings);

    const std::set<const Source*> wanted = sources_to_compile(reading.workspace, obstacles);
    std::map<std::pair<const SourceFile*, std::uint32_t>, compile::Subject> subjects_of_errors;
    std::vector<Finding> missing;
    last_ = {};
    compile::Options options = options_;
    options.is_wanted = [&](const Project& project, const Source& source) {
        return wanted.contains(&source) && !is_excluded(project.path, read_options_) &&
               !is_excluded(source.path, read_options_);
    };
    options.observe = [&](const compile::Subject& subject, const compile::Verdict& verdict) {
        const bool passed = verdict.errors.empty() && verdict.unchecked.empty();
        (passed ? last_.compiled : last_.failed).insert(subject.source->path);
        if (!passed) last_.failed_projects.insert(subject.project->path);
        for (const compile::Verdict::Error& error : verdict.errors)
            subjects_of_errors.emplace(std::pair(error.finding.where.file, error.finding.where.begin), subject);
        if (auto finding = missing_header(subject, verdict, reading)) missing.push_back(std::move(*finding));
    };
    compile::add_compiler_errors(reading.workspace, *reading.files, options, result);
    // The report tells that in its own words.
    std::erase_if(result.notices, [](const std::string& notice) { return notice.starts_with("compiled "); });
    std::erase_if(last_.compiled, [&](const std::string& path) { return last_.failed.contains(path); });

    for (Finding& finding : result.findings)
        if (const auto subject = subjects_of_errors.find({finding.where.file, finding.where.begin});
            subject != subjects_of_errors.end() && finding.rule->name == "compile-error")
            add_source_repair(finding, subject->second, reading.workspace);
    for (Finding& finding : missing)
        if (std::ranges::count(result.findings, finding.where, &Finding::where) == 0)
            result.findings.push_back(std::move(finding));
    apply_suppressions(reading.workspace, {}, result.findings);
}

} // namespace cudagen::upgrading
