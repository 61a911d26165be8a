#include "formats/visual_studio/vcproj/reader.h"
#include "formats/visual_studio/msbuild/reader.h"
#include "formats/visual_studio/solution/catalog.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/files/submodules.h"
#include "support/system/parallel.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace cudagen::solution {
namespace {

bool is_solution(std::string_view path) { return is_one_of_ignoring_case(paths::extension(path), {".sln", ".slnx"}); }

bool uses_cuda(const msbuild::ReadProject* read) {
    return read != nullptr && std::ranges::any_of(read->project->configurations, &Configuration::uses_cuda);
}

/// Smaller is better: the solution was asked for, its folder holds the project, and it lies deep.
auto rank_of(const Membership& membership) {
    const std::string_view folder = paths::parent(membership.solution->path);
    return std::tuple(!membership.solution->requested, !paths::is_inside(membership.listed->path, folder),
                      -std::ssize(folder));
}

/// link.exe also searches the folder that it runs in, which matters only where a library lies there.
void add_project_folder(Target& target, FileCache& files) {
    const auto lies_there = [&](const Entry& library) {
        const std::string name = library_name(library.text);
        return (is_sdk_helper_library(name) || find_cuda_library(name) != nullptr) &&
               !paths::is_absolute(library.text) &&
               files.find_ignoring_case(paths::resolve(target.folder, library.text));
    };
    if (std::ranges::any_of(target.libraries.entries, lies_there))
        target.library_folders.entries.push_back({target.folder, Origin::at(target.origin.span)});
}

class Reader {
public:
    Reader(const ReadOptions& options, FileCache& files, Workspace& workspace)
        : session_(options, files), workspace_(workspace) {}

    void read(const std::vector<std::string>& inputs) {
        std::vector<std::string> solutions;
        std::set<std::string> projects;
        for (const std::string& path : inputs) {
            if (is_solution(path)) solutions.push_back(path);
            else projects.insert(path);
        }
        add_solutions(solutions, true);
        for (const auto& [path, memberships] : catalog_.memberships)
            if (!projects.contains(path) && exists(path) && !is_excluded(path)) projects.insert(path);
        for (bool requested = true; !projects.empty(); requested = false) {
            find_solutions_around(projects);
            read_batch(projects, requested);
            projects = needed_by(projects);
        }
        connect_projects(catalog_);
        note_missing_projects();
        for (const SolutionFile& solution : catalog_.solutions)
            workspace_.solutions.push_back(model_of(solution));
        for (auto& [path, read] : catalog_.projects) {
            if (!read.project) continue;
            for (Configuration& configuration : read.project->configurations)
                add_project_folder(configuration.targets.front(), session_.files);
            workspace_.projects.push_back(std::move(read.project));
        }
    }

private:
    bool exists(const std::string& path) { return session_.files.kind(path) != FileKind::missing; }

    void respell(std::string& path) {
        if (auto found = session_.files.find_ignoring_case(path)) path = std::move(*found);
    }

    [[nodiscard]] bool is_excluded(std::string_view path) const {
        for (; paths::parent(path) != path; path = paths::parent(path))
            for (const std::string& pattern : session_.options.excludes)
                if (paths::matches_glob(path, pattern, false)) return true;
        return false;
    }

    /// Runs `read(index)` for each path in parallel. Input errors become failures if `reports`.
    template <class Read> void read_each(const std::vector<std::string>& paths, bool reports, Read read) {
        std::vector<std::optional<ReadFailure>> failures(paths.size());
        parallel_for(paths.size(), session_.options.jobs, [&](std::size_t at) {
            try {
                read(at);
            } catch (const InputError& error) {
                const Span where = error.where() ? error.where() : session_.files.load(paths[at]).span(0, 0);
                failures[at] = ReadFailure{ReadFailure::Kind::unreadable, paths[at], where, error.what()};
            }
        });
        for (auto& failure : failures)
            if (failure && reports) workspace_.failures.push_back(std::move(*failure));
    }

    void add_solutions(const std::vector<std::string>& paths, bool requested) {
        known_solutions_.insert(paths.begin(), paths.end());
        std::vector<SolutionFile> parsed(paths.size());
        read_each(paths, requested, [&](std::size_t at) {
            parsed[at] = parse_solution(session_.files.load(paths[at]));
            parsed[at].requested = requested;
            for (ListedProject& project : parsed[at].projects)
                respell(project.path);
        });
        for (SolutionFile& solution : parsed) {
            if (solution.path.empty()) continue;
            const SolutionFile& kept = catalog_.solutions.emplace_back(std::move(solution));
            for (const ListedProject& project : kept.projects)
                catalog_.memberships[project.path].push_back({&kept, &project});
        }
    }

    /// A project that was named alone belongs to the nearest solution above it that lists it.
    void find_solutions_around(const std::set<std::string>& projects) {
        for (const std::string& project : projects) {
            for (std::string folder(paths::parent(project)); !catalog_.memberships.contains(project);) {
                const auto& entries = session_.files.list(folder);
                if (searched_folders_.insert(folder).second) add_solutions(new_solutions_in(folder), false);
                const bool is_top = std::ranges::binary_search(entries, ".git", {}, &FolderEntry::name);
                if (is_top || paths::parent(folder) == folder) break;
                folder = std::string(paths::parent(folder));
            }
        }
    }

    std::vector<std::string> new_solutions_in(const std::string& folder) {
        std::vector<std::string> found;
        for (const FolderEntry& entry : session_.files.list(folder))
            if (entry.kind == FileKind::file && is_solution(entry.name))
                if (std::string path = paths::resolve(folder, entry.name); !known_solutions_.contains(path))
                    found.push_back(std::move(path));
        return found;
    }

    /// Puts first the solution that the project is evaluated in, and gives its path.
    std::string choose_solution(const std::string& project) {
        const auto found = catalog_.memberships.find(project);
        if (found == catalog_.memberships.end()) return {};
        std::ranges::stable_sort(found->second, {}, rank_of);
        return found->second.front().solution->path;
    }

    void read_batch(const std::set<std::string>& batch, bool requested) {
        const std::vector<std::string> paths(batch.begin(), batch.end());
        const auto solutions = transformed(paths, [&](const std::string& path) { return choose_solution(path); });
        std::vector<msbuild::ReadProject> results(paths.size());
        read_each(paths, requested, [&](std::size_t at) {
            const msbuild::ProjectRequest request{paths[at], solutions[at], requested};
            results[at] = paths::has_extension(paths[at], ".vcproj") ? vcproj::read_project(request, session_)
                                                                     : msbuild::read_project(request, session_);
            for (msbuild::Connections& connections : results[at].connections)
                for (msbuild::ProjectReference& reference : connections.references)
                    respell(reference.path);
        });
        for (std::size_t at = 0; at < paths.size(); ++at)
            catalog_.projects.emplace(paths[at], std::move(results[at]));
    }

    /// The projects of its solution that it depends on, or whose name one of its libraries bears.
    static std::vector<const ListedProject*> neighbours_of(const Project& project, const Membership& membership) {
        msbuild::NameSet libraries;
        for (const Configuration& configuration : project.configurations)
            for (const Entry& library : configuration.targets.front().libraries.entries)
                libraries.insert(paths::stem(library.text));
        std::vector<const ListedProject*> neighbours;
        for (const ListedProject& other : membership.solution->projects)
            if (libraries.contains(other.name)) neighbours.push_back(&other);
        for (const WrittenDependency& dependency : membership.listed->dependencies)
            neighbours.push_back(&membership.solution->projects[dependency.project]);
        return neighbours;
    }

    /// What the batch refers to and has not been read.
    std::set<std::string> needed_by(const std::set<std::string>& batch) {
        std::set<std::string> needed;
        const auto need = [&](const std::string& path) {
            if (!catalog_.projects.contains(path) && exists(path)) needed.insert(path);
        };
        for (const std::string& path : batch) {
            const msbuild::ReadProject* read = catalog_.find(path);
            if (read == nullptr) continue;
            for (const msbuild::Connections& connections : read->connections)
                for (const msbuild::ProjectReference& reference : connections.references)
                    need(reference.path);
            const auto memberships = catalog_.solutions_of(path);
            if (memberships.empty() || memberships.front().solution->requested) continue;
            for (const ListedProject* neighbour : neighbours_of(*read->project, memberships.front()))
                need(neighbour->path);
        }
        return needed;
    }

    /// A path through a variable, or onto another drive, may be right on the machine that builds.
    static bool is_elsewhere(const std::string& path, const std::string& owner) {
        return path.front() != owner.front() || contains(path, "%") || contains(path, "$(");
    }

    void note_if_missing(const std::string& path, const Origin& named_at, const std::string& owner,
                         bool concerns_cuda) {
        if (catalog_.projects.contains(path) || exists(path)) return;
        std::string message = paths::relative(path, paths::parent(owner));
        if (is_elsewhere(path, owner)) {
            message += " cannot be found on this machine";
            concerns_cuda = false;
        } else if (const std::string submodule = absent_submodule(path, session_.files); !submodule.empty()) {
            if (!named_submodules_.emplace(owner, submodule).second) return;
            message += fmt::format(
                " does not exist; it lies in the submodule {}, which is not checked out (git submodule update --init)",
                submodule);
        } else {
            message += " does not exist";
        }
        workspace_.failures.push_back({ReadFailure::Kind::missing, owner, named_at.span, message, concerns_cuda});
    }

    void note_missing_projects() {
        for (const SolutionFile& solution : catalog_.solutions) {
            if (!solution.requested) continue;
            const bool concerns_cuda = std::ranges::any_of(solution.projects, [&](const ListedProject& project) {
                return uses_cuda(catalog_.find(project.path));
            });
            for (const ListedProject& project : solution.projects)
                note_if_missing(project.path, project.origin, solution.path, concerns_cuda);
        }
        for (const auto& [path, read] : catalog_.projects) {
            std::set<std::string_view> seen;
            for (const msbuild::Connections& connections : read.connections)
                for (const msbuild::ProjectReference& reference : connections.references)
                    if (read.project->requested && reference.certain && !is_elsewhere(reference.path, path) &&
                        seen.insert(reference.path).second)
                        note_if_missing(reference.path, reference.origin, path, uses_cuda(&read));
        }
    }

    [[nodiscard]] Solution model_of(const SolutionFile& written) const {
        Solution solution{written.path, written.requested};
        for (const std::string& name : written.configurations)
            solution.configurations.push_back({name});
        for (const ListedProject& listed : written.projects) {
            const msbuild::ReadProject* read = catalog_.find(listed.path);
            for (std::size_t at = 0; read != nullptr && at < listed.mappings.size(); ++at) {
                const WrittenMapping& mapping = listed.mappings[at];
                const Configuration* configuration = find_configuration(*read->project, mapping.configuration);
                if (!mapping.configuration.empty() &&
                    (configuration || session_.options.selects(mapping.configuration)))
                    solution.configurations[at].mappings.push_back(
                        {read->project.get(), configuration, mapping.builds, mapping.origin});
            }
        }
        return solution;
    }

    msbuild::Session session_;
    Workspace& workspace_;
    Catalog catalog_;
    std::unordered_set<std::string> known_solutions_;
    std::unordered_set<std::string> searched_folders_;
    /// Each with the solution or project that needs it.
    std::set<std::pair<std::string, std::string>> named_submodules_;
};

} // namespace

void read_projects(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                   Workspace& workspace) {
    Reader(options, files, workspace).read(paths);
}

} // namespace cudagen::solution
