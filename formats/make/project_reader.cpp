#include "formats/make/project_reader.h"

#include "formats/make/dry_run.h"
#include "formats/make/format.h"
#include "formats/make/language/environment.h"
#include "formats/make/recognition.h"
#include "model/commands/command_targets.h"
#include "model/evaluation/switches.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "toolkit/toolkit_path.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::make {
namespace {

/// The value that would turn CUDA on, for a variable that a condition has read; empty if it is no such switch.
std::string switch_value(const Definition& tested) {
    if (is_one_of_ignoring_case(tested.value, {"cuda", "gpu", "nvcc", "nvidia"})) return tested.value;
    if (tested.name != "CUDA" && names_toolkit_folder(tested.name)) return std::string(usual_toolkit_folder);
    if (rank_as_switch(tested.name) < 2) return {};
    return is_one_of_ignoring_case(tested.value, {"y", "yes", "on", "true"}) ? tested.value : "1";
}

bool is_written_for_windows(const DryRun& run) {
    const auto is_windows_word = [](const Text& word) {
        return icontains(word.str(), "Program Files") ||
               is_one_of(paths::filename(word.str()), {"cl", "cl.exe", "nvcc.exe", "cudart.lib"}) ||
               is_one_of(word.str(), {"/MD", "/MT", "/EHsc"});
    };
    return std::ranges::any_of(run.facts.steps, [&](const RecipeStep& step) {
        return step.tool.certain && std::ranges::any_of(step.words, is_windows_word);
    });
}

/// A C++ compiler that links the runtime from one version's folder needs that version, whichever nvcc is used.
void pin_toolkit_of_host_link(std::span<const ToolCommand> commands, ToolkitUse& toolkit) {
    if (toolkit.named.value || toolkit.basis != ToolkitUse::Basis::option) return;
    for (const ToolCommand& command : commands) {
        if (command.tool != Tool::gnu || !command.certain || command.arguments.is_open() ||
            command.library_folders.is_open() ||
            std::ranges::none_of(command.inputs, [](const Entry& input) { return input.text.starts_with("-lcudart"); }))
            continue;
        std::vector<Setting<Version>> versions;
        for (const Entry& folder : command.library_folders.entries)
            if (const auto path = parse_toolkit_path(folder.text))
                versions.push_back({folder.certain ? path->version : std::nullopt, folder.origin});
        if (versions.size() != 1 || !versions.front().value) continue;
        toolkit.named = versions.front();
        toolkit.pinned = true;
        return;
    }
}

class MakefileReader {
public:
    MakefileReader(const SourceFile& file, const ReadOptions& options, FileCache& files)
        : file_(file), options_(options), files_(files), definitions_(options.definitions) {}

    void read(ReadMakefile& result) {
        DryRun on_linux = run(OperatingSystem::gnu_linux);
        result.started = on_linux.makefiles;
        const bool asks_for_windows = has_item(on_linux.machine->tested, "Windows_NT", &Definition::value);
        if (!on_linux.builds_cuda_by_default) switch_cuda_on(on_linux);
        result.started.insert(on_linux.makefiles.begin(), on_linux.makefiles.end());

        const std::string_view folder = paths::filename(paths::parent(file_.path()));
        auto project = std::make_unique<Project>(Project{.path = file_.path(), .build_system = &format()});
        project->build_arguments = transformed(definitions_, &Definition::str);
        if (on_linux.builds_cuda_by_default && !on_linux.object_as_goal.empty()) {
            project->build_arguments.emplace_back("all");
            result.notices.push_back(fmt::format("in {}, make alone builds only {}; type make all to build the rest",
                                                 folder, on_linux.object_as_goal));
        }

        const bool is_windows_only = is_written_for_windows(on_linux);
        if (!is_windows_only) add_configuration(std::move(on_linux), *project);
        if (is_windows_only || asks_for_windows)
            if (std::optional<DryRun> on_windows = try_run(OperatingSystem::windows))
                add_configuration(std::move(*on_windows), *project);
        result.uses_cuda = std::ranges::any_of(project->configurations, &Configuration::uses_cuda);
        std::erase_if(project->configurations, [&](const Configuration& one) { return !options_.selects(one.name); });
        connect_dependencies(*project);
        result.project = std::move(project);
        if (switched_on_)
            result.notices.push_back(fmt::format("set {0}={1} to reach the CUDA code of {2}; -D {0}=0 prevents that",
                                                 switched_on_->name, switched_on_->value, folder));
        if (result.uses_cuda && is_from_eclipse(file_))
            result.notices.push_back(fmt::format("Eclipse wrote the Makefiles in {}; if you build in Eclipse, make any "
                                                 "change to them in its settings too",
                                                 folder));
    }

private:
    [[nodiscard]] DryRun run(OperatingSystem system) const {
        Invocation invocation{.folder = std::string(paths::parent(file_.path())),
                              .makefiles = {std::string(paths::filename(file_.path()))}};
        const Origin given{file_.span(0, 0), file_.span(0, 0), Origin::Kind::command_line};
        for (const Definition& definition : definitions_)
            invocation.definitions.push_back({.name = {definition.name, given}, .value = {definition.value, given}});
        if (may_get_variables_from_above(invocation.folder, files_)) invocation.unread = "the Makefile one folder up";
        const Version toolkit = options_.toolkit.value_or(newest_toolkit().version);
        return dry_run(std::make_unique<Machine>(Machine{files_, system, toolkit}), invocation);
    }

    /// For settings that the user has not asked for, so that a fault which only they meet is not reported.
    [[nodiscard]] std::optional<DryRun> try_run(OperatingSystem system) const {
        try {
            return run(system);
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    [[nodiscard]] std::vector<Definition> candidate_switches(const Machine& machine) const {
        std::vector<Definition> candidates;
        for (const Definition& tested : machine.tested) {
            const Definition candidate{tested.name, switch_value(tested)};
            if (!candidate.value.empty() && !has_item(definitions_, tested.name, &Definition::name) &&
                !has_item(candidates, candidate))
                candidates.push_back(candidate);
        }
        std::ranges::stable_sort(candidates, std::greater(),
                                 [](const Definition& one) { return rank_as_switch(one.name); });
        constexpr std::size_t most_trials = 4;
        candidates.resize(std::min(candidates.size(), most_trials));
        return candidates;
    }

    void switch_cuda_on(DryRun& plain) {
        for (const Definition& candidate : candidate_switches(*plain.machine)) {
            definitions_.push_back(candidate);
            if (std::optional<DryRun> trial = try_run(OperatingSystem::gnu_linux);
                trial && trial->builds_cuda_by_default) {
                plain = std::move(*trial);
                switched_on_ = candidate;
                return;
            }
            definitions_.pop_back();
        }
    }

    void add_configuration(DryRun run, Project& project) const {
        const OperatingSystem system = run.machine->system;
        Configuration configuration{.name = system == OperatingSystem::windows ? "Default|windows" : "Default|linux",
                                    .origin = Origin::build_default_at(file_.span(0, 0)),
                                    .system = system,
                                    .unchecked = std::move(run.unchecked),
                                    .dependency_files = std::move(run.machine->dependency_files)};
        const std::vector<ToolCommand> commands = transformed(run.facts.steps, &RecipeStep::tool);
        const auto may_be_generated = [&](const std::string& path) {
            return run.has_side_effects || run.made.contains(path);
        };
        add_command_targets(commands, options_, files_, may_be_generated, configuration);
        pin_toolkit_of_host_link(commands, configuration.toolkit);
        const auto is_cuda = [](const MissingPrerequisite& missing) { return missing.path.ends_with(".cu"); };
        configuration.uses_cuda = configuration.uses_cuda || std::ranges::any_of(run.facts.missing, is_cuda);
        if (!configuration.uses_cuda && !project.configurations.empty()) return;
        configuration.facts = std::make_shared<const Facts>(std::move(run.facts));
        project.configurations.push_back(std::move(configuration));
    }

    const SourceFile& file_;
    const ReadOptions& options_;
    FileCache& files_;
    std::vector<Definition> definitions_;
    std::optional<Definition> switched_on_;
};

} // namespace

ReadMakefile read_project(const std::string& path, const ReadOptions& options, FileCache& files) {
    ReadMakefile result;
    try {
        MakefileReader(files.load(path), options, files).read(result);
    } catch (const InputError& error) {
        const SourceFile* top = files.try_load(path);
        const Span where = error.where() || top == nullptr ? error.where() : top->span(0, 0);
        if (top == nullptr || mentions_cuda(*top) || mentions_cuda(*where.file))
            result.failure = ReadFailure{.project = path, .where = where, .message = error.what()};
    }
    return result;
}

} // namespace cudagen::make
