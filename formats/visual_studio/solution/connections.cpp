#include "formats/visual_studio/solution/catalog.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::solution {
namespace {

struct LibraryMaker {
    const Project* project = nullptr;
    const Configuration* configuration = nullptr;
    std::string_view path;
};

using MakersByFileName = std::unordered_map<std::string_view, std::vector<LibraryMaker>, CaselessHash, CaselessEqual>;

/// The project configuration that one solution builds together with `name` of `user`. A solution configuration of
/// that same name is preferred, since the others are often mapped carelessly.
std::string mapped_together(const Membership& user, const ListedProject& other, std::string_view name) {
    std::string best(name);
    int best_score = -1;
    for (std::size_t at = 0; at < other.mappings.size(); ++at) {
        const WrittenMapping& own = user.listed->mappings[at];
        const WrittenMapping& theirs = other.mappings[at];
        if (!iequals(own.configuration, name) || theirs.configuration.empty()) continue;
        const int score = (iequals(theirs.configuration, name) ? 4 : 0) + (own.builds ? 2 : 0) +
                          (iequals(user.solution->configurations[at], name) ? 1 : 0);
        if (score <= best_score) continue;
        best = theirs.configuration;
        best_score = score;
    }
    return best;
}

/// Ties one configuration to the other projects.
class Connector {
public:
    Connector(const Catalog& catalog, const Project& project, Configuration& configuration)
        : catalog_(catalog), project_(project), configuration_(configuration), target_(configuration.targets.front()) {}

    void add_reference(const msbuild::ProjectReference& reference) {
        const msbuild::ReadProject* other = catalog_.find(reference.path);
        const Configuration* chosen = other ? find_configuration(*other->project, wanted_name(reference)) : nullptr;
        if (chosen != nullptr)
            add({other->project.get(), chosen, nullptr, reference.origin, reference.certain, reference.links});
        else if (reference.links)
            target_.libraries.open(fmt::format("the project {}", paths::filename(reference.path)));
    }

    void add_solution_dependencies(bool links) {
        const auto memberships = catalog_.solutions_of(project_.path);
        if (memberships.empty()) return;
        for (const WrittenDependency& dependency : memberships.front().listed->dependencies)
            add_reference(
                {memberships.front().solution->projects[dependency.project].path, dependency.origin, true, links});
    }

    void adopt_libraries(const MakersByFileName& makers) {
        std::erase_if(target_.libraries.entries, [&](const Entry& library) {
            const auto found = makers.find(paths::filename(library.text));
            return found != makers.end() && adopt(library, found->second);
        });
    }

private:
    /// The name of the other project's configuration, if one solution lists both projects.
    [[nodiscard]] std::optional<std::string> name_by_solution(const std::string& other) const {
        for (const Membership& own : catalog_.solutions_of(project_.path))
            for (const Membership& theirs : catalog_.solutions_of(other))
                if (own.solution == theirs.solution) return mapped_together(own, *theirs.listed, configuration_.name);
        return std::nullopt;
    }

    [[nodiscard]] std::string wanted_name(const msbuild::ProjectReference& reference) const {
        const std::string name = name_by_solution(reference.path).value_or(configuration_.name);
        const auto parts = split(name, '|');
        return fmt::format("{}|{}", reference.configuration.empty() ? parts.front() : reference.configuration,
                           reference.platform.empty() ? parts.back() : reference.platform);
    }

    [[nodiscard]] bool is_found_at(const Entry& library, std::string_view path) const {
        const auto leads_there = [&](const std::string& folder) {
            return iequals(paths::resolve(folder, library.text), path);
        };
        return leads_there(target_.folder) ||
               std::ranges::any_of(target_.library_folders.entries,
                                   [&](const Entry& folder) { return leads_there(folder.text); });
    }

    /// Takes the library for another project's output if the linker finds it there, or, less surely, if the
    /// solution builds that project alongside.
    bool adopt(const Entry& library, const std::vector<LibraryMaker>& makers) {
        const LibraryMaker* best = nullptr;
        int best_score = 0;
        bool is_tied = false;
        for (const LibraryMaker& maker : makers) {
            if (maker.project == &project_) continue;
            const auto name = name_by_solution(maker.project->path);
            const bool is_counterpart =
                find_configuration(*maker.project, name.value_or(configuration_.name)) == maker.configuration;
            const bool is_found = is_found_at(library, maker.path);
            if (!is_found && !(name && is_counterpart)) continue;
            const int score = (is_found ? 4 : 0) + (name ? 2 : 0) + (is_counterpart ? 1 : 0);
            if (score < best_score) continue;
            is_tied = score == best_score;
            best = &maker;
            best_score = score;
        }
        if (best == nullptr) return false;
        const bool certain = library.certain && !is_tied && is_found_at(library, best->path);
        add({best->project, best->configuration, nullptr, library.origin, certain});
        return true;
    }

    void add(Dependency dependency) {
        dependency.target = &dependency.configuration->targets.front();
        const auto [slot, is_new] = added_.try_emplace(dependency.target, target_.dependencies.size());
        if (is_new) {
            target_.dependencies.push_back(dependency);
        } else if (Dependency& kept = target_.dependencies[slot->second];
                   dependency.links && !(kept.links && kept.certain)) {
            kept = dependency;
        }
    }

    const Catalog& catalog_;
    const Project& project_;
    const Configuration& configuration_;
    Target& target_;
    std::unordered_map<const Target*, std::size_t> added_;
};

/// What a static library merges in reaches its users, but they need no folder to find it: so it is never certain.
List passed_on_to(const Target& target) {
    List libraries;
    for (const Dependency& member : link_members(target))
        if (member.target != &target) libraries.append(member.target->libraries);
    for (Entry& library : libraries.entries)
        library.certain = false;
    return libraries;
}

} // namespace

const Configuration* find_configuration(const Project& project, std::string_view name) {
    const auto* found = first_where(project.configurations, [&](const auto& one) { return iequals(one.name, name); });
    if (found != nullptr || !iends_with(name, "|x86")) return found;
    return find_configuration(project, std::string(name.substr(0, name.size() - 3)) + "Win32");
}

void connect_projects(Catalog& catalog) {
    MakersByFileName makers;
    for (const auto& [path, read] : catalog.projects)
        for (std::size_t at = 0; at < read.connections.size(); ++at)
            if (const std::string& library = read.connections[at].library; !library.empty())
                makers[paths::filename(library)].push_back(
                    {read.project.get(), &read.project->configurations[at], library});

    std::vector<Target*> users;
    for (auto& [path, read] : catalog.projects) {
        for (std::size_t at = 0; at < read.connections.size(); ++at) {
            Configuration& configuration = read.project->configurations[at];
            Connector connector(catalog, *read.project, configuration);
            for (const msbuild::ProjectReference& reference : read.connections[at].references)
                connector.add_reference(reference);
            connector.add_solution_dependencies(read.connections[at].links_solution_dependencies);
            if (!makers.empty()) connector.adopt_libraries(makers);
            if (Target& target = configuration.targets.front(); target.is_linked() && !target.dependencies.empty())
                users.push_back(&target);
        }
    }
    for (Target* user : users)
        user->libraries.append(passed_on_to(*user));
}

} // namespace cudagen::solution
