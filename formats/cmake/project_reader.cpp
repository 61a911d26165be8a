#include "formats/cmake/reader.h"

#include "formats/cmake/evaluation.h"
#include "formats/cmake/format.h"
#include "formats/cmake/platforms.h"
#include "formats/cmake/presets.h"
#include "model/evaluation/switches.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/system/parallel.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// Each is a whole evaluation.
constexpr std::size_t most_trials = 4;

bool names_cuda(std::string_view word) { return is_one_of_ignoring_case(word, {"cuda", "gpu", "nvidia"}); }

/// X for `X` and for `${X}`.
std::string_view variable_in(const Argument& argument) {
    const std::string_view text = argument.text;
    return text.starts_with("${") && text.ends_with('}') ? text.substr(2, text.size() - 3) : text;
}

void add_choice(std::vector<Definition>& choices, std::string_view name, std::string_view offered) {
    const auto words = split_words(offered, " ;,|/()[]^$:.'");
    const std::string_view* word = first_where(words, names_cuda);
    const bool is_variable = !name.empty() && std::ranges::all_of(name, is_word_char) && !name.starts_with("CMAKE_");
    // Loop variables and a function's own are in lower case, and -D cannot set them.
    if (word != nullptr && is_variable && name != to_lower(name) && !has_item(choices, name, &Definition::name))
        choices.push_back({std::string(name), std::string(*word)});
}

/// The settings that may choose CUDA by a word, such as `BACKEND=cuda`: where the command compares a variable with
/// such a word, or offers it among a cache entry's values.
void add_choices(std::vector<Definition>& choices, const Command& command) {
    const std::vector<Argument>& words = command.arguments;
    if (is_one_of(command.name, {"if", "elseif"})) {
        for (std::size_t at = 1; at + 1 < words.size(); ++at) {
            if (!is_one_of(words[at].text, {"STREQUAL", "MATCHES", "IN_LIST"})) continue;
            add_choice(choices, variable_in(words[at - 1]), words[at + 1].text);
            add_choice(choices, variable_in(words[at + 1]), words[at - 1].text);
        }
    } else if (command.name == "set_property" && words.size() > 4 && words[0].text == "CACHE") {
        for (const Argument& values : std::span(words).subspan(4))
            add_choice(choices, words[1].text, values.text);
    } else if (command.name == "set" && words.size() > 4 && words[words.size() - 2].text == "STRING") {
        // The value may be compared only after string(TOLOWER), under another name.
        const std::string_view help = words.back().text;
        if (contains(help, ",") || contains(help, "|") || contains(help, " or "))
            add_choice(choices, words[0].text, help);
    }
}

class ProjectReader {
public:
    ProjectReader(const SourceFile& lists, bool may_have_parent, const ReadOptions& options, FileCache& files,
                  ScriptCache& scripts)
        : lists_(lists), options_(options), files_(files), scripts_(scripts) {
        const std::string root(paths::parent(lists.path()));
        for (const OperatingSystem system : {OperatingSystem::gnu_linux, OperatingSystem::windows}) {
            Setup setup{.root = root, .system = system, .toolkit = options.toolkit, .definitions = options.definitions};
            setup.may_have_parent = may_have_parent;
            if (!options.preset.empty() && has_presets(root, files) && !apply_preset(options.preset, files, setup))
                continue;
            for (const std::string& type : build_types(setup))
                setups_.emplace_back(setup).build_type = type;
        }
    }

    void read(ReadProject& result) {
        result.project = std::make_unique<Project>(Project{.path = lists_.path(), .build_system = &format()});
        if (setups_.empty()) return;
        std::vector<Evaluation> evaluations = run_all();
        result.project->build_arguments = build_arguments();

        const std::vector<bool> kept = supported(evaluations);
        for (std::size_t i = 0; i < evaluations.size(); ++i) {
            Evaluation& evaluation = evaluations[i];
            append_all(result.entered_folders, evaluation.entered_folders);
            append_all(result.named_folders, evaluation.named_folders);
            if (!kept[i] || !options_.selects(evaluation.configuration.name)) continue;
            evaluation.configuration.facts = std::make_shared<const Facts>(std::move(evaluation.facts));
            result.project->configurations.push_back(std::move(evaluation.configuration));
        }
        for (Configuration& configuration : result.project->configurations)
            for (Target& target : configuration.targets)
                for (Dependency& dependency : target.dependencies) {
                    dependency.project = result.project.get();
                    dependency.configuration = &configuration;
                }
        if (back_end_)
            result.notices.push_back(
                fmt::format("set {0} to {1} to reach the CUDA code of {2}; -D {0}=VALUE prevents that", back_end_->name,
                            back_end_->value, paths::filename(setups_.front().root)));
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

    [[nodiscard]] std::vector<Definition> with_switches(std::vector<Definition> definitions) const {
        for (const std::string& name : switched_on_)
            definitions.push_back({name, "ON"});
        for (const std::string& name : switched_off_)
            definitions.push_back({name, "OFF"});
        if (back_end_) definitions.push_back(*back_end_);
        return definitions;
    }

    [[nodiscard]] std::vector<std::string> build_arguments() const {
        std::vector<std::string> arguments;
        if (!options_.preset.empty() && has_presets(setups_.front().root, files_))
            arguments = {"--preset", options_.preset};
        for (const Definition& definition : with_switches(options_.definitions))
            arguments.push_back("-D" + definition.str());
        return arguments;
    }

    Evaluation run(Setup setup) const {
        setup.definitions = with_switches(std::move(setup.definitions));
        return evaluate(lists_, setup, files_, scripts_);
    }

    /// The first shows which switches the others need.
    std::vector<Evaluation> run_all() {
        std::vector<Evaluation> evaluations(setups_.size());
        evaluations.front() = run(setups_.front());
        if (!evaluations.front().compiles_cuda()) switch_cuda_on(evaluations.front());
        if (!evaluations.front().compiles_cuda()) choose_cuda_back_end(evaluations.front());
        parallel_for(setups_.size() - 1, options_.jobs,
                     [&](std::size_t i) { evaluations[i + 1] = run(setups_[i + 1]); });
        return evaluations;
    }

    [[nodiscard]] bool is_left_to_us(const std::string& name) const {
        const auto sets_it = [&](const Definition& definition) { return split(definition.name, ':').front() == name; };
        return std::ranges::none_of(setups_.front().definitions, sets_it) && !has_item(switched_on_, name);
    }

    /// A project may refuse CUDA beside the back end that is its default.
    Evaluation without_other_back_ends(Evaluation refused) {
        std::ranges::copy_if(refused.other_back_ends, std::back_inserter(switched_off_),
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
                if (reaches_cuda(trial, first)) {
                    first = refuses_configuration(trial, first) ? without_other_back_ends(std::move(trial))
                                                                : std::move(trial);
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

    void choose_cuda_back_end(Evaluation& first) {
        std::vector<Definition> choices;
        for (const ScriptFile* file : first.scripts)
            for (const Command& command : file->script.commands)
                add_choices(choices, command);
        std::erase_if(choices, [&](const Definition& choice) { return !is_left_to_us(choice.name); });
        choices.resize(std::min(choices.size(), most_trials));
        for (const Definition& choice : choices) {
            back_end_ = choice;
            if (Evaluation trial = run(setups_.front()); reaches_cuda(trial, first)) {
                first = std::move(trial);
                return;
            }
        }
        back_end_.reset();
    }

    static bool reaches_cuda(const Evaluation& trial, const Evaluation& before) {
        return trial.compiles_cuda() || (trial.configuration.uses_cuda && !before.configuration.uses_cuda);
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
        return has_item(fitting, true) ? fitting : kept;
    }

    const SourceFile& lists_;
    const ReadOptions& options_;
    FileCache& files_;
    ScriptCache& scripts_;
    /// One for each system and build type.
    std::vector<Setup> setups_;
    std::vector<std::string> switched_on_;
    std::vector<std::string> switched_off_;
    std::optional<Definition> back_end_;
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
