#include "workflows/fix/proof.h"

#include "model/text.h"
#include "support/files/paths.h"
#include "workflows/fix/allowances.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cudagen {
namespace {

/// Finds the parts of a later model by name. Each is given out once, so that equal names pair up in order.
template <class Part> class Counterparts {
public:
    Counterparts(const std::vector<Part>& parts, std::string Part::* name) : name_(name) {
        for (const Part& part : parts)
            if (is_known(part.*name_)) left_.emplace(part.*name_, &part);
    }

    /// Null if there is none.
    const Part* take(const Part& earlier) {
        const auto found = left_.lower_bound(earlier.*name_);
        return found != left_.end() && found->first == earlier.*name_ ? left_.extract(found).mapped() : nullptr;
    }
    [[nodiscard]] bool has_new_ones() const { return !left_.empty(); }

private:
    std::string Part::* name_;
    std::multimap<std::string_view, const Part*> left_;
};

/// Compares two versions of one project. Each function gives the first unintended change, or else an empty text.
class ProjectComparison {
public:
    ProjectComparison(const Project& before, Allowances& allowances) : project_(before), allowances_(allowances) {}

    /// A configuration may be new: a build that was written for one system may now suit another.
    std::string with(const Project& after) {
        Counterparts later(after.configurations, &Configuration::name);
        for (const Configuration& configuration : project_.configurations) {
            const Configuration* other = later.take(configuration);
            const Aspects allowed = allowances_.of(project_, configuration).reduced;
            if (other == nullptr && (allowed & aspect::configurations) == 0)
                return fmt::format("it would also remove the configuration {}", configuration.name);
            if (const std::string change = other != nullptr ? compare(configuration, *other) : ""; !change.empty())
                return fmt::format("it would also change {} in {}", change, configuration.name);
        }
        return {};
    }

private:
    static std::string describe(Aspects unintended, std::string_view owner) {
        return unintended == 0 ? "" : fmt::format("{} of {}", name_of_first(unintended), owner);
    }

    std::string compare(const Configuration& before, const Configuration& after) {
        Differences found = differences(before, after);
        Counterparts later(after.targets, &Target::name);
        for (const Target& target : before.targets) {
            if (const Target* other = later.take(target)) {
                const Differences allowed = allowances_.of(project_, before, target);
                if (std::string change = compare(target, *other, allowed); !change.empty()) return change;
            } else if (is_known(target.name)) {
                found |= {aspect::targets, aspect::targets};
            }
        }
        if (later.has_new_ones()) found |= {aspect::targets};
        return describe(found.beyond(allowances_.of(project_, before)), paths::filename(project_.path));
    }

    std::string compare(const Target& before, const Target& after, const Differences& allowed) {
        Differences found = differences(before, after, may_go_);
        Counterparts later(after.sources, &Source::path);
        for (const Source& source : before.sources) {
            if (const Source* other = later.take(source)) {
                if (const Aspects unintended =
                        compare(source, *other).beyond(allowances_.of(project_, source, allowed)))
                    return describe(unintended, fmt::format("{} ({})", paths::filename(source.path), before.name));
            } else if (is_known(source.path)) {
                found |= {aspect::sources, aspect::sources};
            }
        }
        if (later.has_new_ones()) found |= {aspect::sources};
        return describe(found.beyond(allowed), before.name);
    }

    Differences compare(const Source& before, const Source& after) {
        Differences found = differences(before, after);
        if (before.compiler == Compiler::none && after.compiler == Compiler::none) return {};
        const auto [known, is_new] = options_.try_emplace({before.options.get(), after.options.get()});
        if (is_new) known->second = differences(*before.options, *after.options, may_go_);
        found |= known->second;
        // Only these reach the host compiler.
        constexpr Aspects of_host = aspect::compiler | aspect::object_file | aspect::defines | aspect::include_folders |
                                    aspect::arguments | aspect::c_runtime | aspect::standard;
        const Aspects counted = is_without_nvcc(after) ? of_host : ~Aspects{0};
        return {found.changed & counted, found.reduced & found.changed & counted};
    }

    const Project& project_;
    Allowances& allowances_;
    MayGo may_go_ = [this](const Entry& entry) { return allowances_.may_go(entry); };
    /// Most sources share their options.
    std::map<std::pair<const CompileOptions*, const CompileOptions*>, Differences> options_;
};

} // namespace

std::map<std::string, std::string> unintended_changes(const Workspace& before, const Workspace& after,
                                                      const std::vector<Intent>& intents) {
    std::map<std::string, std::string> changes;
    std::set<std::string_view> unreadable;
    for (const ReadFailure& failure : before.failures)
        if (failure.kind == ReadFailure::Kind::unreadable) unreadable.insert(failure.project);
    for (const ReadFailure& failure : after.failures)
        if (failure.kind == ReadFailure::Kind::unreadable && !unreadable.contains(failure.project))
            changes.emplace(failure.project, "the result could not be read: " + failure.message);

    Allowances allowances;
    for (const Intent& intent : intents)
        allowances.add(intent);
    const auto path_of = [](const auto& project) -> const std::string& { return project->path; };
    for (const auto& project : before.projects) {
        const auto other = std::ranges::lower_bound(after.projects, project->path, {}, path_of);
        const bool is_gone = other == after.projects.end() || (*other)->path != project->path;
        if (is_gone && project->requested) changes.emplace(project->path, "the project could no longer be found");
        if (std::string change = is_gone ? "" : ProjectComparison(*project, allowances).with(**other); !change.empty())
            changes.emplace(project->path, std::move(change));
    }
    return changes;
}

std::string unintended_change(const Workspace& before, const Workspace& after, const std::vector<Intent>& intents) {
    const auto changes = unintended_changes(before, after, intents);
    return changes.empty() ? "" : changes.begin()->second;
}

void apply_proved(Session& session, const Reading& before, const std::vector<Intent>& intents) {
    edit::Planner planner(before.workspace, *before.files, session.permission());
    ReadOptions options = before.options;
    options.read_sources = false;
    const Session::Snapshot files = session.snapshot();
    const auto attempt = [&](edit::Reach reach) {
        session.apply(planner.plan(intents, reach));
        std::string change;
        try {
            change = unintended_change(before.workspace, session.read(before.inputs, options).workspace, intents);
        } catch (const Error& error) {
            change = error.what();
        }
        if (!change.empty()) session.restore(files);
        return change;
    };
    const std::string reason = attempt(edit::Reach::where_written);
    try {
        if (reason.empty() || attempt(edit::Reach::point_of_use).empty()) return;
    } catch (const edit::CannotEdit&) {
        // The first reason says more.
        throw edit::CannotEdit(reason);
    }
    throw edit::CannotEdit(reason);
}

} // namespace cudagen
