#include "formats/python/project_reader.h"

#include "formats/python/format.h"
#include "formats/python/language/interpreter.h"
#include "formats/python/requirements.h"
#include "formats/python/targets.h"
#include "model/evaluation/switches.h"
#include "support/collections.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::python {
namespace {

bool builds_cuda(const Outcome& outcome) {
    const auto names_cuda_file = [](const Text& source) { return contains(source.str(), ".cu"); };
    return std::ranges::any_of(outcome.extensions, [&](const Extension& extension) {
        return extension.is_for_cuda || std::ranges::any_of(extension.sources, names_cuda_file);
    });
}

/// Nothing if the release has no build for that toolkit's major version.
std::optional<Version> fitting_build(const std::vector<Version>& builds, Version toolkit) {
    std::optional<Version> fitting;
    for (const Version cuda : builds)
        if (cuda.major == toolkit.major && fitting != toolkit) fitting = cuda;
    return fitting;
}

TorchUse choose_torch(const ReadOptions& options, const TorchRequirement& required, const Origin& start) {
    if (options.torch) return {options.torch->version, false, options.torch->cuda_versions, start};
    const std::vector<TorchRelease>& releases = torch_releases();
    if (const std::optional<Version>& pinned = required.pinned.value) {
        const TorchRelease* release = first_with(releases, *pinned, &TorchRelease::version);
        return {*pinned, false, release == nullptr ? std::vector<Version>() : release->cuda_versions,
                required.pinned.origin};
    }
    // Whoever names a toolkit has a torch that goes with it.
    const auto fits = [&](const TorchRelease& release) {
        return release.version <= required.newest.value_or(release.version) &&
               (!options.toolkit || release.cuda_versions.front().major <= options.toolkit->major);
    };
    const TorchRelease& newest = *std::find_if(releases.rbegin(), releases.rend() - 1, fits);
    return {newest.version, true, newest.cuda_versions, start};
}

/// Throws an InputError for a script that Python would refuse.
class ScriptReader {
public:
    ScriptReader(const SourceFile& file, const ReadOptions& options, FileCache& files)
        : file_(file), script_(parse_script(file)), options_(options),
          start_(Origin::build_default_at(file.span(0, 0))),
          machine_{.files = &files, .gpus = options.visible_gpus, .environment = options.definitions} {}

    /// Null for a script that builds no CUDA extension with PyTorch.
    std::unique_ptr<Project> read(std::vector<std::string>& notices) {
        Outcome outcome = run_with_required_torch();
        if (!builds_cuda(outcome))
            if (const std::optional<Definition> on = find_switch(machine_, outcome)) {
                machine_.environment.push_back(*on);
                outcome = run(machine_);
                add_unique(notices, fmt::format("set {0}={1} to reach the CUDA code of {2}; -D {0}=0 prevents that",
                                                on->name, on->value, paths::filename(paths::parent(file_.path()))));
            }
        if (!builds_cuda(outcome) && !may_hide_cuda(outcome)) return nullptr;
        if (torch_.is_assumed)
            add_unique(notices, fmt::format("assumed torch {} where a project pins none; --torch sets another",
                                            torch_.version.str()));

        auto project = std::make_unique<Project>(Project{.path = file_.path(), .build_system = &format()});
        project->build_arguments = transformed(machine_.environment, &Definition::str);
        project->configurations.push_back(configuration_for(machine_, outcome));
        if (outcome.asks_for_system && provides_for_windows()) {
            Machine windows = machine_;
            windows.system = OperatingSystem::windows;
            if (const Outcome there = run(windows); builds_cuda(there))
                project->configurations.push_back(configuration_for(windows, there));
        }
        std::erase_if(project->configurations, [&](const Configuration& one) { return !options_.selects(one.name); });
        return project;
    }

private:
    [[nodiscard]] bool is_setup_script() const { return paths::filename(file_.path()) == "setup.py"; }
    [[nodiscard]] Outcome run(const Machine& machine) const {
        return Interpreter(script_, machine).run(!is_setup_script());
    }

    [[nodiscard]] bool provides_for_windows() const {
        return std::ranges::any_of(std::array{"win32", "\"nt\"", "'nt'", "\"win\"", "'win'", "Windows", "IS_WINDOWS"},
                                   [&](const char* word) { return contains(file_.text(), word); });
    }

    [[nodiscard]] bool may_hide_cuda(const Outcome& outcome) const {
        const bool is_cut_short = !outcome.open_because.empty() || (is_setup_script() && !outcome.calls_setup);
        return is_cut_short && (contains(file_.text(), "CUDAExtension") || contains(file_.text(), "cuda_sources"));
    }

    void set_versions() {
        torch_ = choose_torch(options_, required_, start_);
        const std::vector<Version>& builds = torch_.cuda_versions;
        const bool suggests_toolkit = !builds.empty() && (!torch_.is_assumed || required_.newest);
        machine_.torch = torch_.version;
        machine_.toolkit = options_.toolkit.value_or(suggests_toolkit ? builds.back() : newest_toolkit().version);
        machine_.torch_cuda = torch_.is_assumed || builds.empty()
                                  ? machine_.toolkit
                                  : fitting_build(builds, machine_.toolkit).value_or(builds.back());
    }

    /// The script itself may name the torch that it is to run with.
    Outcome run_with_required_torch() {
        if (is_setup_script())
            for (const Text& requirement :
                 project_requirements(std::string(paths::parent(file_.path())), *machine_.files))
                required_.add(requirement);
        set_versions();
        Outcome outcome = run(machine_);
        for (const Text& requirement : outcome.requirements)
            required_.add(requirement);
        const auto first = std::pair(machine_.torch, machine_.toolkit);
        set_versions();
        return first == std::pair(machine_.torch, machine_.toolkit) ? outcome : run(machine_);
    }

    /// A variable that the script has read and that turns CUDA on.
    [[nodiscard]] std::optional<Definition> find_switch(const Machine& machine, const Outcome& without) const {
        std::vector<std::string> names = filtered(without.variables, [&](const std::string& name) {
            return rank_as_switch(name) >= 2 && !has_item(machine.environment, name, &Definition::name);
        });
        std::ranges::stable_sort(names, std::greater(), rank_as_switch);
        constexpr std::size_t most_trials = 3;
        names.resize(std::min(names.size(), most_trials));
        for (const std::string& name : names)
            for (const char* value : {"1", "TRUE"}) {
                Machine trial = machine;
                trial.environment.push_back({name, value});
                if (builds_cuda(run(trial))) return trial.environment.back();
            }
        return std::nullopt;
    }

    void try_without_gpu(Machine machine, Facts& facts) const {
        machine.has_gpu = false;
        const Outcome outcome = run(machine);
        if (!outcome.calls_setup || outcome.failure || !outcome.open_because.empty() || builds_cuda(outcome)) return;
        facts.skips_cuda_at = outcome.gpu_query;
        if (const std::optional<Definition> on = find_switch(machine, outcome))
            facts.forces_cuda = on->name + '=' + on->value;
    }

    [[nodiscard]] Configuration configuration_for(const Machine& machine, const Outcome& outcome) const {
        Configuration configuration{
            .name = machine.is_windows() ? "Default|windows" : "Default|linux",
            .origin = start_,
            .system = machine.system,
            .uses_cuda = true,
            .toolkit = {.version = machine.toolkit,
                        .basis = options_.toolkit ? ToolkitUse::Basis::option : ToolkitUse::Basis::assumed,
                        .origin = outcome.extensions.empty() ? start_ : outcome.extensions.front().origin},
            .torch = torch_};
        auto facts = std::make_shared<Facts>();
        facts->overwrites_architectures = outcome.overwrites_architectures;
        facts->reads_architectures = has_item(outcome.variables, architecture_variable);
        facts->user_sets_architectures = has_item(machine.environment, architecture_variable, &Definition::name);
        facts->pinned_torch = required_.pinned;
        facts->compares_toolkit = !std::ranges::all_of(outcome.extensions, &Extension::is_loaded);
        add_targets(outcome, machine, configuration, *facts);
        if (outcome.gpu_query && builds_cuda(outcome)) try_without_gpu(machine, *facts);
        configuration.facts = std::move(facts);
        add_what_is_unchecked(outcome, configuration);
        return configuration;
    }

    void add_what_is_unchecked(const Outcome& outcome, Configuration& configuration) const {
        const auto add = [&](std::string_view what, const std::string& cause) {
            if (!cause.empty())
                configuration.unchecked.push_back(
                    {fmt::format("{} depend on {}", what, format().cause_with_remedy(cause))});
        };
        add("the extensions", outcome.open_because);
        for (const Target& target : configuration.targets) {
            add("the sources of " + target.name, target.sources_open_because);
            if (!target.certain) add("the extensions", "a condition that is not known");
        }
        if (outcome.failure)
            configuration.unchecked.push_back({fmt::format("the script stops at line {} with these settings",
                                                           file_.position(outcome.failure.begin).line)});
        else if (is_setup_script() && !outcome.calls_setup)
            configuration.unchecked.push_back({"no call of setup() was reached"});
    }

    const SourceFile& file_;
    Node script_;
    const ReadOptions& options_;
    Origin start_;
    Machine machine_;
    TorchRequirement required_;
    TorchUse torch_;
};

} // namespace

std::unique_ptr<Project> read_script(const SourceFile& file, const ReadOptions& options, FileCache& files,
                                     std::vector<std::string>& notices) {
    return ScriptReader(file, options, files).read(notices);
}

} // namespace cudagen::python
