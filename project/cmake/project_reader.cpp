#include "project/cmake/project_reader.h"

#include "project/cmake/evaluation.h"
#include "project/cmake/platforms.h"
#include "project/cmake/presets.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

namespace cudagen::cmake {
namespace {

/// How surely a variable is the switch for a project's CUDA code; 0 for one that is not.
int rank_as_switch(std::string_view name) {
    const std::string upper = to_upper(name);
    const std::vector<std::string_view> words = split_words(upper, "_-");
    const auto has = [&](std::initializer_list<std::string_view> choices) {
        return std::ranges::any_of(words, [&](std::string_view word) { return is_one_of(word, choices); });
    };
    if (upper.starts_with("CMAKE_") ||
        has({"FOUND", "NO", "DISABLE", "DISABLED", "WITHOUT", "SKIP", "HIP", "ROCM", "AMD", "CLANG", "DEBUG", "VERSION",
             "DIR", "PATH", "ROOT", "FLAGS", "ARCH", "ARCHS", "ARCHITECTURES"}))
        return 0;
    const auto is_verb = [](std::string_view word) {
        return is_one_of(word, {"USE", "WITH", "ENABLE", "ENABLED", "BUILD", "SUPPORT", "BACKEND", "COMPILE", "HAVE"});
    };
    const auto last = std::find_if_not(words.rbegin(), words.rend(), is_verb);
    if (last == words.rend()) return 0;
    if (last->ends_with("CUDA")) return 4;
    if (is_one_of(*last, {"GPU", "CUBLAS", "NVIDIA"})) return 3;
    return contains(upper, "CUDA") ? 2 : 1;
}

class ProjectReader {
public:
    ProjectReader(const SourceFile& lists, bool may_have_parent, const ReadOptions& options, FileCache& files,
                  ScriptCache& scripts)
        : lists_(lists), options_(options), files_(files), scripts_(scripts) {
        for (const OperatingSystem system : {OperatingSystem::gnu_linux, OperatingSystem::windows}) {
            Setup setup{std::string(paths::parent(lists.path())),
                        system,
                        "",
                        options.toolkit,
                        options.definitions,
                        {},
                        may_have_parent};
            if (!options.preset.empty() && has_presets(setup.root, files) &&
                !apply_preset(options.preset, files, setup))
                continue;
            const std::vector<std::string> types = build_types(setup);
            setup.build_type = types.front();
            if (types.size() > 1) setup.twin_build_type = types.back();
            setups_.push_back(std::move(setup));
        }
    }

    void read(ReadProject& result) {
        result.project = std::make_unique<Project>(Project{.path = lists_.path(), .build_system = BuildSystem::cmake});
        if (setups_.empty()) return;
        std::vector<Evaluation> evaluations = with_twins(run_leaders());

        const std::vector<bool> kept = supported(evaluations);
        for (std::size_t i = 0; i < evaluations.size(); ++i) {
            Evaluation& evaluation = evaluations[i];
            std::ranges::move(evaluation.entered_folders, std::back_inserter(result.entered_folders));
            std::ranges::move(evaluation.named_folders, std::back_inserter(result.named_folders));
            if (!kept[i] || !options_.selects(evaluation.configuration.name)) continue;
            evaluation.facts.switched_on = switched_on_;
            evaluation.configuration.cmake = std::make_shared<const Facts>(std::move(evaluation.facts));
            result.project->configurations.push_back(std::move(evaluation.configuration));
        }
        for (Configuration& configuration : result.project->configurations)
            for (Target& target : configuration.targets)
                for (Dependency& dependency : target.dependencies) {
                    dependency.project = result.project.get();
                    dependency.configuration = &configuration;
                }
        if (switched_on_.empty()) return;
        const std::string off = switched_off_.empty() ? "" : ", and off " + join_in_words(switched_off_) + ",";
        result.notices.push_back(fmt::format("switched on {}{} to reach the CUDA code of {}; -D {}=OFF prevents that",
                                             join_in_words(switched_on_), off, paths::filename(setups_.front().root),
                                             switched_on_.front()));
    }

private:
    [[nodiscard]] std::vector<std::string> build_types(const Setup& setup) const {
        for (auto definition = setup.definitions.rbegin(); definition != setup.definitions.rend(); ++definition)
            if (split(definition->name, ':').front() == "CMAKE_BUILD_TYPE" && !definition->value.empty() &&
                is_known(definition->value))
                return {definition->value};
        for (const char* type : {"RelWithDebInfo", "MinSizeRel"})
            if (istarts_with(options_.configuration, type)) return {type};
        return {"Debug", "Release"};
    }

    Evaluation run(Setup setup) const {
        for (const std::string& name : switched_on_)
            setup.definitions.push_back({name, "ON"});
        for (const std::string& name : switched_off_)
            setup.definitions.push_back({name, "OFF"});
        return evaluate(lists_, setup, files_, scripts_);
    }

    /// One for each system.
    std::vector<Evaluation> run_leaders() {
        std::vector<Evaluation> evaluations(setups_.size());
        std::size_t done = std::min<std::size_t>(setups_.size(), options_.jobs == 1 ? 1 : 2);
        // The second counts only if the first turns out to need no switch.
        std::exception_ptr second_failure;
        parallel_for(done, options_.jobs, [&](std::size_t i) {
            try {
                evaluations[i] = run(setups_[i]);
            } catch (const InputError&) {
                if (i == 0) throw;
                second_failure = std::current_exception();
            }
        });
        if (!evaluations.front().compiles_cuda()) switch_cuda_on(evaluations.front());
        if (!switched_on_.empty()) done = 1;
        else if (second_failure) std::rethrow_exception(second_failure);
        parallel_for(setups_.size() - done, options_.jobs,
                     [&](std::size_t i) { evaluations[done + i] = run(setups_[done + i]); });
        return evaluations;
    }

    /// Each leader is followed by its twin, which runs alone if the two have parted.
    std::vector<Evaluation> with_twins(std::vector<Evaluation> leaders) const {
        std::vector<std::size_t> parted;
        for (std::size_t i = 0; i < leaders.size(); ++i)
            if (!setups_[i].twin_build_type.empty() && !leaders[i].twin) parted.push_back(i);
        parallel_for(parted.size(), options_.jobs, [&](std::size_t i) {
            Setup setup = setups_[parted[i]];
            setup.build_type = std::exchange(setup.twin_build_type, {});
            leaders[parted[i]].twin = std::make_unique<Evaluation>(run(std::move(setup)));
        });
        std::vector<Evaluation> evaluations;
        for (Evaluation& leader : leaders) {
            const std::unique_ptr<Evaluation> twin = std::move(leader.twin);
            evaluations.push_back(std::move(leader));
            if (twin) evaluations.push_back(std::move(*twin));
        }
        return evaluations;
    }

    [[nodiscard]] bool is_left_to_us(const std::string& name) const {
        const auto sets_it = [&](const Definition& definition) { return split(definition.name, ':').front() == name; };
        return std::ranges::none_of(setups_.front().definitions, sets_it) &&
               std::ranges::count(switched_on_, name) == 0;
    }

    /// A project may refuse CUDA beside the back end that is its default.
    Evaluation without_rivals(Evaluation refused) {
        std::ranges::copy_if(refused.rival_switches, std::back_inserter(switched_off_),
                             [&](const std::string& name) { return is_left_to_us(name); });
        if (switched_off_.empty()) return refused;
        Evaluation trial = run(setups_.front());
        if (trial.fatal_messages.size() < refused.fatal_messages.size()) return trial;
        switched_off_.clear();
        return refused;
    }

    [[nodiscard]] std::vector<std::string> candidate_switches(const Evaluation& evaluation) const {
        std::vector<std::string> names = evaluation.cuda_switches;
        std::erase_if(names,
                      [&](const std::string& name) { return rank_as_switch(name) == 0 || !is_left_to_us(name); });
        std::ranges::stable_sort(names, std::greater(), rank_as_switch);
        constexpr std::size_t most_trials = 4;
        names.resize(std::min(names.size(), most_trials));
        return names;
    }

    /// Tries the likeliest switches one by one, and the first of them with those that it brings to light.
    void switch_cuda_on(Evaluation& first) {
        constexpr std::size_t most_switched_on = 2;
        std::vector<std::string> candidates = candidate_switches(first);
        while (!candidates.empty() && switched_on_.size() < most_switched_on) {
            std::optional<Evaluation> likeliest;
            for (const std::string& name : candidates) {
                switched_on_.push_back(name);
                Evaluation trial = run(setups_.front());
                if (trial.compiles_cuda() || (trial.configuration.uses_cuda && !first.configuration.uses_cuda)) {
                    first = refuses_configuration(trial, first) ? without_rivals(std::move(trial)) : std::move(trial);
                    return;
                }
                switched_on_.pop_back();
                if (!likeliest) likeliest = std::move(trial);
            }
            switched_on_.push_back(candidates.front());
            candidates = candidate_switches(*likeliest);
        }
        switched_on_.clear();
    }

    static std::vector<bool> supported(const std::vector<Evaluation>& evaluations) {
        std::vector<bool> kept;
        kept.reserve(evaluations.size());
        for (const Evaluation& evaluation : evaluations)
            kept.push_back(std::ranges::none_of(
                evaluations, [&](const Evaluation& other) { return refuses_configuration(evaluation, other); }));
        // A sign in one build type stands for the whole system.
        std::vector<bool> fitting = kept;
        for (const Evaluation& evaluation : evaluations) {
            if (!is_written_for_other_system(evaluation)) continue;
            for (std::size_t i = 0; i < evaluations.size(); ++i)
                if (evaluations[i].configuration.system == evaluation.configuration.system) fitting[i] = false;
        }
        return std::count(fitting.begin(), fitting.end(), true) > 0 ? fitting : kept;
    }

    const SourceFile& lists_;
    const ReadOptions& options_;
    FileCache& files_;
    ScriptCache& scripts_;
    /// One for each system.
    std::vector<Setup> setups_;
    std::vector<std::string> switched_on_;
    std::vector<std::string> switched_off_;
};

} // namespace

ReadProject read_project(const std::string& path, bool may_have_parent, const ReadOptions& options, FileCache& files,
                         ScriptCache& scripts) {
    ReadProject result;
    try {
        ProjectReader(files.load(path), may_have_parent, options, files, scripts).read(result);
    } catch (const InputError& error) {
        const SourceFile* top = error.where() ? nullptr : files.try_load(path);
        result.project.reset();
        result.failure = ReadFailure{
            .project = path, .where = top != nullptr ? top->span(0, 0) : error.where(), .message = error.what()};
    }
    return result;
}

} // namespace cudagen::cmake
