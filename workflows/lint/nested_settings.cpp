#include "workflows/lint/nested_settings.h"

#include "support/collections.h"
#include "support/files/paths.h"
#include "workflows/session/discovery.h"

#include <algorithm>

namespace cudagen {
namespace {

Reading read_build_files(const LintJob& job, Session& session) {
    ReadOptions options = job.read_options;
    options.read_sources = false;
    // The projects further down may have other configurations.
    options.configuration.clear();
    return session.read(job.inputs, options);
}

/// Of the sorted folders, the deepest that holds the path; empty if none does.
std::string_view nearest_folder(const std::string& path, const std::vector<std::string>& folders) {
    std::string_view nearest;
    for (const std::string& folder : folders)
        if (paths::is_inside(path, folder)) nearest = folder;
    return nearest;
}

/// Those of the folders with settings that govern a project.
std::set<std::string_view> folders_with_projects(const Reading& tree) {
    const std::vector<std::string>& folders = tree.inventory->folders_with_settings;
    std::set<std::string_view> found;
    for (const auto& project : tree.workspace.projects)
        if (project->requested) found.insert(nearest_folder(project->path, folders));
    for (const ReadFailure& failure : tree.workspace.failures)
        if (failure.kind == ReadFailure::Kind::unreadable) found.insert(nearest_folder(failure.project, folders));
    return found;
}

FolderRules folder_rules_of(const std::string& folder, const LintJob& job) {
    return {folder, job.lint_options.rules, job.severities, job.read_options.excludes};
}

/// Makes a job aware of a folder below its own, whose projects it leaves to another job.
void add_subfolder(LintJob& job, const FolderRules& subfolder, bool has_projects) {
    job.folder_rules.push_back(subfolder);
    for (const Rule* rule : subfolder.rules)
        if (!has_item(job.lint_options.rules, rule)) job.lint_options.rules.push_back(rule);
    std::vector<std::string>& excludes = job.read_options.excludes;
    if (has_projects) excludes.insert(excludes.end(), {subfolder.folder, subfolder.folder + "/**"});
    for (const std::string& pattern : subfolder.excludes)
        if (paths::is_inside(pattern, subfolder.folder)) excludes.push_back(pattern);
}

bool has_nothing_to_read(const LintJob& job, Session& session) {
    try {
        read_build_files(job, session);
        return false;
    } catch (const NoProject&) {
        return true;
    }
}

} // namespace

std::vector<LintPart> with_nested_settings(LintPart top, const LintRequest& request, Session& session) {
    if (!top.settings.nested) return {std::move(top)};
    const auto is_folder = [&](const std::string& input) { return session.files().kind(input) == FileKind::folder; };
    LintJob search = top.job;
    std::erase_if(search.inputs, std::not_fn(is_folder));
    const Reading tree = read_build_files(search, session);
    const std::set<std::string_view> governing = folders_with_projects(tree);
    top.job.folder_rules.push_back(folder_rules_of("", top.job));
    std::vector<LintPart> parts{std::move(top)};

    for (const std::string& folder : tree.inventory->folders_with_settings) {
        const auto is_above = [&](const LintPart& part) {
            const std::string& own = part.job.folder_rules.front().folder;
            return own.empty() || paths::is_inside(folder, own);
        };
        LintPart nested = lint_part_for({folder}, request, session.files());
        // What a file further up excludes stays excluded.
        std::vector<std::string> inherited;
        for (const FolderRules& above : parts.front().job.folder_rules)
            if (above.folder.empty() || paths::is_inside(folder, above.folder)) inherited = above.excludes;
        if (is_excluded(folder, {.excludes = inherited})) continue;
        std::ranges::move(inherited, std::back_inserter(nested.job.read_options.excludes));
        const FolderRules& rules = nested.job.folder_rules.emplace_back(folder_rules_of(folder, nested.job));
        for (LintPart& part : parts)
            if (is_above(part)) add_subfolder(part.job, rules, governing.contains(folder));
        if (governing.contains(folder)) parts.push_back(std::move(nested));
    }
    // An input may hold nothing but folders that are now parts of their own.
    for (LintPart& part : parts) {
        LintJob one = part.job;
        std::erase_if(part.job.inputs, [&](const std::string& input) {
            one.inputs = {input};
            return is_folder(input) && has_nothing_to_read(one, session);
        });
    }
    std::erase_if(parts, [](const LintPart& part) { return part.job.inputs.empty(); });
    return parts;
}

} // namespace cudagen
