#include "formats/cmake/reader.h"

#include "formats/cmake/presets.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/system/parallel.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace cudagen::cmake {
namespace {

using Folders = std::set<std::string, std::less<>>;

/// Whether the folder itself or one above it is in the set.
bool is_at_or_below(std::string_view folder, const Folders& folders) {
    for (; !folders.contains(folder); folder = paths::parent(folder))
        if (paths::parent(folder) == folder) return false;
    return true;
}

/// Finds the top CMakeLists.txt files among those given, from the outermost inwards.
class TopFinder {
public:
    TopFinder(const ReadOptions& options, FileCache& files, Workspace& workspace)
        : options_(options), files_(files), workspace_(workspace) {}

    void run(const std::vector<std::string>& paths) {
        std::map<std::string, std::string> pending;
        for (const std::string& path : paths) {
            const std::string top = top_for(path);
            pending.emplace(paths::parent(top), top);
        }
        const auto offers_presets = [&](const auto& entry) { return has_presets(entry.first, files_); };
        if (!options_.preset.empty() && !pending.empty() && std::ranges::none_of(pending, offers_presets))
            throw Error(fmt::format("--preset {}: there is no CMakePresets.json in {}", options_.preset,
                                    pending.begin()->first));
        while (!pending.empty())
            read_all(take_outermost(pending));
    }

private:
    /// A file that cannot be parsed counts as having the command, so that reading it reports the fault.
    bool has_command(const std::string& path, std::string_view name) {
        try {
            return scripts_.parse(files_.load(path)).calls(name);
        } catch (const InputError&) {
            return true;
        }
    }

    /// A file without `project()` makes sense only as a part of the project above it.
    std::string top_for(const std::string& path) {
        std::string top = path;
        constexpr int most_empty_levels = 2;
        std::string_view folder = paths::parent(path);
        for (int empty_levels = 0; empty_levels <= most_empty_levels && paths::parent(folder) != folder;) {
            if (empty_levels == 0 && has_command(top, "project") && has_command(top, "cmake_minimum_required"))
                return top;
            folder = paths::parent(folder);
            const std::string above = paths::resolve(folder, "CMakeLists.txt");
            const bool is_there = files_.kind(above) == FileKind::file;
            empty_levels = is_there ? 0 : empty_levels + 1;
            if (is_there) top = above;
        }
        return has_command(top, "project") ? top : path;
    }

    std::vector<std::string> take_outermost(std::map<std::string, std::string>& pending) {
        std::erase_if(pending, [&](const auto& entry) {
            return entered_.contains(entry.first) || is_at_or_below(entry.first, passed_over_);
        });
        Folders taken;
        std::vector<std::string> tops;
        std::erase_if(pending, [&](const auto& entry) {
            if (is_at_or_below(entry.first, taken)) return false;
            taken.insert(entry.first);
            // A fragment that its project does not bring in cannot be built.
            if (!is_at_or_below(entry.first, entered_) || has_command(entry.second, "project"))
                tops.push_back(entry.second);
            return true;
        });
        return tops;
    }

    void read_all(const std::vector<std::string>& tops) {
        std::vector<ReadProject> results(tops.size());
        ReadOptions each = options_;
        if (tops.size() > 1) each.jobs = 1;
        parallel_for(tops.size(), options_.jobs, [&](std::size_t i) {
            const bool is_fragment =
                !has_command(tops[i], "project") && !has_command(tops[i], "cmake_minimum_required");
            results[i] = read_project(tops[i], is_fragment || is_at_or_below(paths::parent(tops[i]), entered_), each,
                                      files_, scripts_);
        });
        for (const ReadProject& result : results)
            entered_.insert(result.entered_folders.begin(), result.entered_folders.end());
        for (ReadProject& result : results) {
            for (std::string& folder : result.named_folders)
                if (!entered_.contains(folder)) passed_over_.insert(std::move(folder));
            if (result.failure) add_failure(std::move(*result.failure));
            if (result.project) workspace_.projects.push_back(std::move(result.project));
            for (const std::string& notice : result.notices)
                add_unique(workspace_.notices, notice);
        }
    }

    /// The folders below may be parts of it, so they are not taken for projects that stand alone.
    void add_failure(ReadFailure failure) {
        entered_.emplace(paths::parent(failure.project));
        if (!has_item(workspace_.failures, failure.where, &ReadFailure::where))
            workspace_.failures.push_back(std::move(failure));
    }

    const ReadOptions& options_;
    FileCache& files_;
    Workspace& workspace_;
    ScriptCache scripts_;
    Folders entered_;
    /// A project brings these in, but only with other settings.
    Folders passed_over_;
};

} // namespace

void read_projects(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                   Workspace& workspace) {
    TopFinder(options, files, workspace).run(paths);
}

} // namespace cudagen::cmake
