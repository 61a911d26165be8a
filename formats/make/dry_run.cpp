#include "formats/make/dry_run.h"

#include "formats/make/language/environment.h"
#include "formats/make/language/expansion.h"
#include "formats/make/language/startup.h"
#include "formats/make/recognition.h"
#include "formats/make/rules/walk.h"
#include "formats/make/shell/output.h"
#include "formats/make/syntax/scanning.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::make {
namespace {

const std::string other_goal = "the goal that make is given";

bool writes_no_files(const ToolCommand& command) {
    return is_one_of(paths::filename(command.program.text),
                     {"mkdir", "rm", "true", ":", "test", "[", "ranlib", "strip", "exit", "set"});
}

/// `$(EXEC) nvcc …` is nvcc's command. Where the unknown words only print it, there is no build to judge.
void drop_unknown_launcher(ShellCommand& command) {
    const auto program =
        std::ranges::find_if(command.words, [](const Text& word) { return is_blank(word.str()) == Truth::no; });
    if (program == command.words.begin() || program == command.words.end()) return;
    if (!is_one_of(paths::filename(program->str()), {"nvcc", "g++", "gcc", "ar"})) return;
    command.words.erase(command.words.begin(), program);
}

bool is_only_a_default(const Origin& origin) {
    if (!origin.is_written()) return true;
    const std::string_view statement = text_of(origin.statement);
    return contains(statement, "?=") || contains(statement, "$(or ") || !contains(statement, usual_toolkit_folder) ||
           contains(text_of(origin.span), "$(");
}

/// Where the number is in `sm_86`, `compute_86` or `c++17`.
std::size_t find_number(std::string_view word) {
    std::size_t first = nowhere;
    for (const std::string_view prefix : {"sm_", "compute_", "c++"})
        if (const std::size_t at = word.find(prefix); at != nowhere && at + prefix.size() < word.size())
            first = std::min(first, at + prefix.size());
    return first != nowhere && is_digit(word[first]) ? first : nowhere;
}

/// A command's word is often put together from variables, as `-arch=sm_$(SM)` or `-I$(CUDA_HOME)/include`. This gives
/// it the origin of the part that a person would change. The usual toolkit folder becomes the symbolic one where it is
/// only a default.
Text at_its_setting(const Text& word) {
    const std::string& chars = word.str();
    if (!word.known()) return word;
    if (const std::size_t at = chars.find(usual_toolkit_folder); at != nowhere) {
        const std::string rest = chars.substr(at + usual_toolkit_folder.size());
        const Origin origin = word.origin_at(at);
        const bool starts_path = at == 0 || (at == 2 && chars.starts_with('-'));
        if (starts_path && (rest.empty() || rest.starts_with('/')) && is_only_a_default(origin))
            return {chars.substr(0, at) + toolkit_root() + rest, word.origin()};
        return origin.is_written() && origin.statement != word.origin().statement ? Text(chars, origin) : word;
    }
    const std::size_t number =
        chars.starts_with("-D") || contains(chars, "/") || contains(chars, ".") ? nowhere : find_number(chars);
    const Origin origin = number == nowhere ? Origin() : word.origin_at(number);
    return origin.is_written() && origin.statement != word.origin().statement ? Text(chars, origin) : word;
}

Text with_forward_slashes(const Text& line) {
    return substitute(substitute(line, "\\", Text("/", line.origin())), "/\"", Text("\\\"", line.origin()));
}

Span whole_rule(const Rule& rule) {
    Span span = rule.origin.statement;
    const Span last = rule.recipe.back().text.origin().statement;
    if (last.file == span.file) span.end = std::max(span.end, last.end);
    return span;
}

class DryRunner {
public:
    explicit DryRunner(std::unique_ptr<Machine> machine) : machine_(*machine), result_{std::move(machine)} {}

    DryRun run(const Invocation& invocation) && {
        make_goals(invocation, "");
        make_all_after_an_object(invocation);
        result_.builds_cuda_by_default =
            std::ranges::any_of(result_.facts.steps, &ToolCommand::builds_with_nvcc, &RecipeStep::tool);
        is_past_default_goal_ = true;
        // The list grows as further makes are started.
        for (std::size_t i = 0; i < makes_.size(); ++i) // NOLINT(modernize-loop-convert)
            if (makes_[i].is_first_on_its_file) make_other_goals(makes_[i]);
        return std::move(result_);
    }

private:
    struct Make {
        std::unique_ptr<Process> process;
        std::unique_ptr<Walk> walk;
        /// Why none of its commands is certain; empty if they are.
        std::string doubt;
        bool is_first_on_its_file = false;
    };

    Make& start(const Invocation& invocation) {
        const std::string identity = identity_of(invocation);
        if (const auto known = by_identity_.find(identity); known != by_identity_.end()) return *known->second;
        Make started{start_make(machine_, invocation)};
        Process& process = *started.process;
        started.walk = std::make_unique<Walk>(
            process, WalkListener{[this, &process](const RecipeCommand& command) { run_line(process, command); },
                                  [this, &process](const Text& name, const Text& needed_by, const std::string& doubt) {
                                      note_missing(process, name, needed_by, doubt);
                                  },
                                  [this](const Text& name, const Text& needed_by) { note_unknown(name, needed_by); }});
        check_includes(process, started.walk->book());
        const std::string path = invocation.first_makefile();
        // The walk does not follow these two ways to have a recipe run first.
        may_miss_mkdir_ = may_miss_mkdir_ || !value_of(process, ".EXTRA_PREREQS").empty() ||
                          !started.walk->book().rules_for(std::string(paths::filename(path))).empty();
        started.is_first_on_its_file = result_.makefiles.insert(path).second;
        if (process.stop) {
            started.doubt = "an error that the Makefile raises";
            note_unchecked(
                fmt::format("make stops with \"{}\"; -D NAME=VALUE sets what it asks for", process.stop->message));
        }
        return *(by_identity_[identity] = &makes_.emplace_back(std::move(started)));
    }

    void check_includes(Process& process, RuleBook& book) {
        for (const Text& name : process.missing_includes) {
            const std::string path = paths::resolve(process.invocation.folder, name.str());
            if (book.rules_for(name.str()).empty() && !book.find_implicit_rule(name) && !process.stop &&
                !may_be_provided_later(path, process.invocation.folder, machine_.files))
                throw InputError(name.origin().statement,
                                 fmt::format("{}: No such file or directory; make cannot include it", name.str()));
        }
        if (!process.invocation.unread.empty())
            note_unchecked("settings that may come from " + process.invocation.unread);
    }

    void make_goals(const Invocation& invocation, const std::string& doubt) {
        if (invocation.level > limits::nesting_depth / 4) return;
        Make& make = start(invocation);
        const Words goals =
            invocation.goals.empty() ? words_of(value_of(*make.process, ".DEFAULT_GOAL")) : invocation.goals;
        // The depth counts on from the make that has started this one.
        const Temporarily nested(make.process->nesting, nesting_);
        for (const Text& goal : goals) {
            const Text possible = inside_possible_entry(goal);
            make.walk->make(possible.empty() ? goal : possible, doubt.empty() ? make.doubt : doubt);
        }
    }

    /// An object's rule that stands first becomes the default goal by accident, and users type `make all`.
    void make_all_after_an_object(const Invocation& invocation) {
        Make& make = start(invocation);
        const std::string goal = value_of(*make.process, ".DEFAULT_GOAL").str();
        if (!goal.ends_with(".o") || make.walk->book().rules_for("all").empty()) return;
        result_.object_as_goal = goal;
        make.walk->make(Text("all", make.walk->book().rules_for("all").front()->origin), make.doubt);
    }

    void make_other_goals(Make& make) {
        const std::string doubt = result_.builds_cuda_by_default ? other_goal : make.doubt;
        // Programs come before their objects, so that those inherit the program's variables.
        Words goals = make.walk->book().targets();
        std::erase_if(goals,
                      [](const Text& goal) { return goal.str().starts_with('.') && !contains(goal.str(), "/"); });
        std::ranges::stable_partition(goals, [](const Text& goal) { return !goal.str().ends_with(".o"); });
        for (const Text& goal : goals) {
            const std::size_t first_step = result_.facts.steps.size();
            is_stale_ = false;
            try {
                make.walk->make(goal, doubt);
            } catch (const InputError&) {
                // Make would refuse only this goal. A spent budget throws again.
                machine_.budget.spend(1);
                is_stale_ = true;
            }
            for (std::size_t i = first_step; is_stale_ && i < result_.facts.steps.size(); ++i)
                result_.facts.steps[i].tool.certain = false;
        }
    }

    void run_line(Process& process, const RecipeCommand& command) {
        machine_.budget.spend_on_list(command.line, ' ');
        const std::string& folder = process.invocation.folder;
        result_.made.insert(paths::resolve(folder, command.target.str()));
        Text line = with_shell_expansions(process, command.line);
        if (machine_.system == OperatingSystem::windows) line = with_forward_slashes(line);
        for (ShellCommand& shell : split_shell_line(line, folder, machine_.files)) {
            drop_unknown_launcher(shell);
            shell.certain = shell.certain && command.doubt.empty();
            if (starts_make(shell)) run_sub_make(process, shell, command.doubt);
            else add_step(std::move(shell), command);
        }
    }

    void run_sub_make(Process& parent, const ShellCommand& shell, const std::string& doubt) {
        const Invocation invocation = sub_make_invocation(parent, shell);
        if (invocation.makefiles.empty() || !is_worth_reading(invocation.first_makefile(), machine_.files)) {
            result_.has_side_effects = result_.has_side_effects || !is_past_default_goal_;
            return;
        }
        const Temporarily nested(nesting_, parent.nesting + 1);
        // What one folder lacks says nothing of the others.
        const Temporarily own_faults(is_stale_, false);
        make_goals(invocation, shell.certain || !doubt.empty() ? doubt : "a condition in a recipe");
    }

    void add_step(ShellCommand shell, const RecipeCommand& command) {
        std::vector<Text> words = shell.words;
        for (Text& word : shell.words)
            word = at_its_setting(word);
        ToolCommand tool = parse_tool_command(shell, machine_.files);
        if (tool.step == ToolCommand::Step::none) {
            const bool only_prints =
                is_one_of(tool.program.text, {"echo", "printf"}) && !contains(command.line.str(), ">");
            if (paths::filename(tool.program.text) == "mkdir") note_made_folders(shell);
            if (!is_past_default_goal_ && !only_prints && !writes_no_files(tool)) result_.has_side_effects = true;
        } else {
            // Another goal often builds the same files in another way, as `make debug` does.
            const std::string output =
                tool.path_of(tool.output.text.empty() && !tool.inputs.empty() ? tool.inputs.front() : tool.output);
            const bool is_new = outputs_.insert(fmt::format("{} {}", tool.tool == Tool::nvcc, output)).second;
            if (!is_new && is_past_default_goal_ && tool.tool != Tool::archiver) return;
            check_output_folder(tool);
            is_stale_ = is_stale_ || std::ranges::any_of(tool.inputs, [&](const Entry& input) {
                            const std::string path = tool.path_of(input);
                            return is_compiled_file(path) && machine_.files.kind(path) == FileKind::missing &&
                                   !result_.made.contains(path);
                        });
        }
        const Rule& rule = *command.rule;
        result_.facts.steps.push_back({.tool = std::move(tool),
                                       .words = std::move(words),
                                       .target = command.target,
                                       .prerequisites = command.prerequisites,
                                       .line = command.written,
                                       .rule = whole_rule(rule),
                                       .has_own_rule = rule.targets.size() == 1 && rule.target_pattern.empty() &&
                                                       rule.targets[0].str() == command.target.str()});
    }

    void check_output_folder(const ToolCommand& tool) {
        const std::string folder(paths::parent(tool.path_of(tool.output)));
        if (!tool.certain || is_past_default_goal_ || result_.has_side_effects || !contains(tool.output.text, "/") ||
            !is_known(folder) || paths::is_absolute(tool.output.text) ||
            machine_.files.kind(folder) != FileKind::missing)
            return;
        if (!may_have_been_made(folder) && makes_.front().process->invocation.unread.empty())
            result_.facts.missing_folders.push_back({result_.facts.steps.size(), folder});
    }

    void note_made_folders(const ShellCommand& mkdir) {
        for (const Text& word : std::span(mkdir.words).subspan(1)) {
            const std::string path = paths::resolve(mkdir.folder, word.str());
            if (is_known(path) && word.str().find_first_of("${*?") == std::string::npos) made_folders_.insert(path);
            else may_miss_mkdir_ = true;
        }
    }

    [[nodiscard]] bool may_have_been_made(const std::string& folder) const {
        const auto has_mkdir = [](const auto& read) { return icontains(read.first->text(), "mkdir"); };
        if (may_miss_mkdir_ || machine_.may_make_folders_early) return std::ranges::any_of(machine_.lines, has_mkdir);
        return std::ranges::any_of(made_folders_,
                                   [&](const std::string& made) { return paths::is_inside(made, folder); });
    }

    void note_missing(const Process& process, const Text& name, const Text& needed_by, const std::string& doubt) {
        is_stale_ = may_miss_mkdir_ = true;
        if (is_past_default_goal_) return;
        const std::string path = paths::resolve(process.invocation.folder, name.str());
        const bool certain = doubt.empty() && !result_.has_side_effects && process.invocation.unread.empty() &&
                             !may_be_built_elsewhere(path, process.invocation.folder, machine_.files);
        result_.facts.missing.push_back({name, readable(needed_by.str()), path, certain});
    }

    /// A list of objects that a program prints would otherwise hide their commands without a word.
    void note_unknown(const Text& name, const Text& needed_by) {
        may_miss_mkdir_ = true;
        const std::string cause = unknown_cause(name.str());
        const bool may_be_object = name.str().ends_with(marker_close) || name.str().ends_with(".o");
        if (!is_past_default_goal_ && may_be_object && cause.starts_with("the output of"))
            note_unchecked(
                fmt::format("the files that {} is made from depend on {}", readable(needed_by.str()), cause));
    }

    void note_unchecked(const std::string& reason) {
        if (!has_item(result_.unchecked, reason, &Unchecked::reason)) result_.unchecked.push_back({reason});
    }

    Machine& machine_;
    DryRun result_;
    std::deque<Make> makes_;
    std::map<std::string, Make*> by_identity_;
    std::set<std::string> outputs_;
    std::set<std::string> made_folders_;
    /// A prerequisite or a folder's name was not followed, so `made_folders_` may lack some.
    bool may_miss_mkdir_ = false;
    int nesting_ = 0;
    bool is_past_default_goal_ = false;
    /// The goal at hand needs a file that is gone.
    bool is_stale_ = false;
};

} // namespace

DryRun dry_run(std::unique_ptr<Machine> machine, const Invocation& invocation) {
    return DryRunner(std::move(machine)).run(invocation);
}

} // namespace cudagen::make
