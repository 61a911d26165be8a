#include "workflows/upgrade/obstacles.h"

#include "linter/analysis/build/toolkit_paths.h"
#include "linter/analysis/source/repairs/helpers.h"
#include "machine/installed_tools.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::upgrading {
namespace {

/// These errors are the same with every toolkit, and the project builds with them.
bool is_fault_at_run_time(std::string_view rule) {
    return is_one_of(rule, {"copy-direction", "launch-limits", "wrong-memory-space"});
}

/// A build with one of these fails nearly always. They are warnings only because a step out of view may avert that.
bool fails_as_a_rule(std::string_view rule) {
    return is_one_of(rule, {"missing-output-folder", "missing-prerequisite", "missing-source-file", "missing-project"});
}

/// nvcc adds its own folders, so a path into another toolkit stops only what nvcc does not compile or link.
bool is_needed(const WrittenToolkitPath& written) {
    if (written.target == nullptr || written.list == Intent::Subject::toolkit_paths) return true;
    if (written.list == Intent::Subject::library_folders) return written.target->nvcc_link_options == nullptr;
    return std::ranges::any_of(written.target->sources, is_without_nvcc);
}

void add_old_paths(const Project& project, const Configuration& configuration, std::vector<Finding>& findings) {
    const Version toolkit = configuration.toolkit.version;
    for (const WrittenToolkitPath& written : written_toolkit_paths(configuration)) {
        const Span& where = written.entry->origin.span;
        if (written.path.version.value_or(toolkit) == toolkit || !is_needed(written)) continue;
        const auto is_there = [&](const Finding& known) {
            return known.rule->family() == "toolkit" && known.where == where;
        };
        if (Finding* known = first_where(findings, is_there)) {
            known->severity = Severity::error;
            continue;
        }
        const std::string old_version = written.path.version.value_or(toolkit).str();
        findings.push_back({.rule = find_rule("toolkit-path-mismatch"),
                            .where = where,
                            .subject = old_version,
                            .message = fmt::format("this path leads into CUDA {}, not {}", old_version, toolkit.str()),
                            .consequence = "the folder will be missing, or files of two versions will meet",
                            .help = "name the new toolkit's folder",
                            .projects = {project.path},
                            .configurations = {configuration.name}});
    }
}

void add_marked_tasks(const SourceFile& file, const Project& project, std::vector<Finding>& tasks) {
    const std::string_view text = file.text();
    for (std::size_t at = 0; (at = text.find(source::task_marker, at)) != std::string_view::npos; ++at) {
        const std::string_view comment = text.substr(at, text.find_first_of("\r\n", at) - at);
        const std::string_view rest = comment.substr(source::task_marker.size());
        const std::string task(trim(rest.substr(0, rest.find("*/"))));
        tasks.push_back({.rule = find_rule("removed-api"),
                         .severity = Severity::warning,
                         .where = file.span(at, at + source::task_marker.size()),
                         .subject = task,
                         .message = task,
                         .help = "delete the comment once that is done",
                         .projects = {project.path}});
    }
}

} // namespace

Obstacles::Obstacles(const Host& host) : on_windows_(host.is_windows()) {
    const std::optional<InstalledTool> cmake = find_cmake(host);
    has_cmake_4_ = cmake && cmake->version >= Version{4};
}

std::vector<const Configuration*> Obstacles::configurations_of(const Project& project) const {
    const auto is_native = [&](const Configuration& configuration) {
        return concerns_cuda(configuration) && configuration.is_windows() == on_windows_;
    };
    const bool has_native = std::ranges::any_of(project.configurations, is_native);
    std::vector<const Configuration*> chosen;
    for (const Configuration& configuration : project.configurations)
        if (!has_native || is_native(configuration)) chosen.push_back(&configuration);
    return chosen;
}

bool Obstacles::is_obstacle(const Finding& finding) const {
    const std::string_view rule = finding.rule->name;
    if (asks_for_review(finding) || fails_as_a_rule(rule)) return true;
    if (rule == "cmake-too-old") return has_cmake_4_ && finding.message.starts_with("CMake 4");
    if (finding.severity == Severity::error) return !is_fault_at_run_time(rule);
    return finding.severity == Severity::warning &&
           is_one_of(rule, {"removed-api", "own-atomic-add", "template-kernel-in-other-file", "compile-error",
                            "library-unavailable", "language-standard", "arch-unsupported", "missing-pic",
                            "runtime-dll-path", "toolkit-path-mismatch", "mixed-toolkits"});
}

void Obstacles::select(const Workspace& workspace, std::vector<Finding>& findings) const {
    std::set<std::pair<std::string_view, std::string_view>> wanted;
    for (const auto& project : workspace.projects)
        for (const Configuration* configuration : configurations_of(*project)) {
            wanted.emplace(project->path, configuration->name);
            if (project->requested && configuration->uses_cuda) add_old_paths(*project, *configuration, findings);
        }
    const auto is_in_wanted_build = [&](const Finding& finding) {
        return finding.configurations.empty() || std::ranges::any_of(finding.projects, [&](const std::string& project) {
                   return std::ranges::any_of(finding.configurations, [&](const std::string& name) {
                       return wanted.contains({project, name});
                   });
               });
    };
    std::erase_if(findings,
                  [&](const Finding& finding) { return !is_obstacle(finding) || !is_in_wanted_build(finding); });
    for (Finding& finding : findings) {
        if (fails_as_a_rule(finding.rule->name) || finding.rule->name == "cmake-too-old")
            finding.severity = Severity::error;
        if (asks_for_review(finding)) finding.severity = Severity::warning;
    }
}

bool asks_for_review(const Finding& finding) { return finding.rule->name == "warp-lockstep"; }

std::vector<Finding> marked_tasks(const Workspace& workspace) {
    std::vector<Finding> tasks;
    std::set<const SourceFile*> seen;
    for (const auto& [project, configuration, target] : all_targets(workspace))
        for (const Source& source : target.sources) {
            if (!source.code || !project.requested) continue;
            for (const source::IncludedFile& file : source.code->files)
                if (seen.insert(file.outline->file).second) add_marked_tasks(*file.outline->file, project, tasks);
        }
    return tasks;
}

} // namespace cudagen::upgrading
