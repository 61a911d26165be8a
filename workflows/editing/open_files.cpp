#include "workflows/editing/open_files.h"

#include "formats/registry.h"
#include "support/cancelled.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::editing {

bool can_be_checked(std::string_view path) {
    const auto knows_it = [&](const BuildSystem* system) { return system->role_of(path) != FileRole::none; };
    return paths::filename(path) == settings_file_name || std::ranges::any_of(build_systems(), knows_it);
}

void OpenFiles::put(const std::string& path, std::string text) {
    session_.put(path, std::move(text));
    std::erase(paths_, path);
    paths_.insert(paths_.begin(), path);
    if (paths::filename(path) == settings_file_name) jobs_.clear();
    checks_.clear();
}

void OpenFiles::close(const std::string& path) {
    if (std::erase(paths_, path) == 0) return;
    session_.reload(path);
    distrust_disk();
    if (paths_.empty()) session_.drop_unused();
}

void OpenFiles::distrust_disk() {
    is_disk_in_doubt_ = true;
    jobs_.clear();
    checks_.clear();
}

std::optional<std::string> OpenFiles::next_to_check() const {
    const auto next = std::ranges::find_if(paths_, [&](const std::string& path) { return !checks_.contains(path); });
    return next == paths_.end() ? std::nullopt : std::optional(*next);
}

std::shared_ptr<const FileCheck> OpenFiles::check(const std::string& path) {
    if (const auto* known = value_at(checks_, path)) return *known;
    if (is_disk_in_doubt_) session_.refresh();
    is_disk_in_doubt_ = false;
    auto made = std::make_shared<const FileCheck>(make_check(path));
    checks_.emplace(path, made);
    if (checks_.size() == paths_.size()) session_.drop_unused();
    return made;
}

LintJob OpenFiles::job_for(const std::string& path) {
    const std::string settings_file = find_settings_file(path, session_.files());
    if (!jobs_.contains(settings_file))
        jobs_.emplace(settings_file, lint_part_for({path}, request_, session_.files()).job);
    LintJob job = jobs_.at(settings_file);
    job.inputs = {path};
    return job;
}

FileCheck OpenFiles::make_check(const std::string& path) {
    FileCheck made;
    try {
        made.job = job_for(path);
        made.run = run_lint(made.job, session_);
        throw_if_cancelled(session_.stop_token());
    } catch (const Cancelled&) {
        throw;
    } catch (const SettingsError& error) {
        made.troubled_file = error.file;
        made.trouble.emplace(error.cause.where(),
                             std::string(error.cause.what()) +
                                 "\nNothing that this file governs is checked until it is corrected.");
    } catch (const std::exception& error) {
        made.troubled_file = session_.files().open(path);
        made.trouble.emplace(made.troubled_file->span(0, 0), std::string("this file was not checked: ") + error.what());
    }
    return made;
}

} // namespace cudagen::editing
