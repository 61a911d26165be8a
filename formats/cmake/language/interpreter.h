#pragma once

#include "formats/cmake/facts.h"
#include "formats/cmake/language/build.h"
#include "formats/cmake/language/expansion.h"
#include "formats/cmake/language/project_files.h"
#include "formats/cmake/language/variables.h"
#include "formats/cmake/values/partial.h"
#include "model/evaluation/regex.h"
#include "support/files/paths.h"

#include <array>
#include <functional>

namespace cudagen::cmake {

/// A macro's arguments are no variables: they replace `${NAME}` in its body and nowhere else.
using MacroArguments = NameMap<Text>;

using Handler = void (*)(Interpreter&, const Call&);
/// A command with a null handler has no effect, so its arguments are not evaluated.
using CommandTable = std::unordered_map<std::string_view, Handler, StringHash>;

/// A `message(FATAL_ERROR)` that is certainly reached.
struct FatalMessage {
    Span where;
    std::string text;
};

/// What a run tells about a project, besides its build.
struct Observations {
    Facts facts;
    std::vector<FatalMessage> fatal_messages;
    /// Switches that were found off, and may stand between the defaults and the CUDA code.
    std::vector<std::string> cuda_switches;
    /// Options that are on and choose a back end other than CUDA.
    std::vector<std::string> other_back_ends;
};

/// Runs CMake code for one configuration. It has the control flow; all other commands come from a table.
///
/// Where a condition is unknown, both sides run and their effects are merged. A side that ends in a fatal error is
/// dropped, since a build that gets any further has not taken it.
class Interpreter : public Observations {
public:
    /// `unknown_command` is called for a command that neither the table nor the project defines.
    Interpreter(const Setup& start, FileCache& file_cache, ScriptCache& scripts, const CommandTable& commands,
                Handler unknown_command);

    const Setup& setup;
    Budget budget;
    Journal journal{budget, ';', merge_values};
    Variables variables{journal};
    Build build{journal};
    ProjectFiles files;
    Policies policies;
    /// For `cmake_policy(PUSH)`.
    std::vector<Policies> saved_policies;

    /// Those in `facts.features`.
    std::unordered_set<std::string> used_features;
    /// The files that were named but could not be read, other than those in `absent_submodules`.
    std::vector<std::string> missing_files;
    std::vector<std::string> absent_submodules;
    /// The values of the latest literal arguments, each in the place that its address gives. Loops reuse them.
    std::array<std::pair<const Argument*, Text>, 512> literals;

    /// Runs the CMakeLists.txt of a folder; the first call makes the top one. `prelude` runs in its scope before it.
    void run_directory(const SourceFile& lists, const std::string& binary_folder,
                       const std::function<void()>& prelude = {});
    void run_file(const SourceFile& file, bool own_policy_scope = true);
    /// Runs code that the project put together. Its values point at the command of `call`.
    void run_generated(const Text& code, const Call& call);
    /// Calls a function, a macro or a built-in command by its lower-case name.
    void invoke(const std::string& name, const Call& call);
    [[nodiscard]] Truth has_command(const std::string& name) const;
    /// Whether the project may have a function or macro of that name.
    [[nodiscard]] bool is_redefined(std::string_view name) const {
        return routine_names_.find(name).exists != Truth::no;
    }

    /// Runs `action` as something that may or may not happen; plainly, if `cause` is empty.
    void perhaps(std::string_view cause, const std::function<void()>& action);
    /// False while running one side of an unknown condition.
    [[nodiscard]] bool is_certain() const { return journal.depth() == 0; }
    /// Ends this side of an unknown condition. A certain error is recorded, and the evaluation goes on.
    void fail(const Span& where, const std::string& message);
    /// Ends the current file, as `return()` does.
    void leave_file() { interruption_ = Flow::returns; }

    /// Adds to `absent_submodules`, or else `name` to `missing_files`.
    void note_missing(const std::string& path, const std::string& name);

    [[nodiscard]] Directory& directory() const { return *directory_; }
    /// These two start from the current source folder.
    [[nodiscard]] std::string resolve(std::string_view path) const { return paths::resolve(directory_->source, path); }
    [[nodiscard]] Text absolute(const Text& path) const { return absolute_path(directory_->source, path); }
    /// The value of a variable that is about to be split; `name` itself if that is not known.
    const Text& list_named(const Text& name);
    /// Null outside a macro.
    [[nodiscard]] const MacroArguments* macro_arguments() const { return macro_arguments_.get(); }
    /// Whether a test of CMake's own version stands around or before the current command.
    [[nodiscard]] bool is_version_guarded() const { return version_guards_ > 0; }
    /// Null for a pattern that is unknown or that CMake refuses.
    const Regex* regex(const std::string& pattern);
    /// Sets CMAKE_MATCH_0 and the rest, or clears them for no match.
    void store_match(const Text& subject, const std::optional<Regex::Match>& match);
    void store_unknown_match(const Text& unknown);

private:
    /// The ways in which a stretch of code may end, as bits. With none, it always ends in a fatal error.
    struct Flow {
        static constexpr unsigned goes_on = 1, breaks = 2, continues = 4, returns = 8;
        unsigned ways = goes_on;

        [[nodiscard]] bool may(unsigned way) const { return (ways & way) != 0; }
        /// The flow once the jumps of these kinds have arrived.
        [[nodiscard]] Flow landed(unsigned jumps) const { return {may(jumps) ? (ways & ~jumps) | goes_on : ways}; }
    };

    struct Routine {
        const Script* script;
        std::size_t header;
        std::vector<std::string> parameters;
        Policies policies;
        /// Those of the macro that it was defined in.
        std::shared_ptr<const MacroArguments> outer_arguments;
        /// The depth of unknown conditions at each call that is still running.
        std::vector<std::size_t> running;
    };

    /// One level of recursion. Throws an InputError past the limit.
    class Nesting {
    public:
        enum class Kind { call, block };

        Nesting(Interpreter& interpreter, Kind kind);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --level_; }

    private:
        int& level_;
    };
    class Sequence;

    Flow run_script(const ScriptFile& file, bool own_policy_scope);
    Flow run_range(const Script& script, std::size_t begin, std::size_t end);
    Flow run_body(const Script& script, std::size_t header);
    Flow run_command(const Script& script, std::size_t index);
    Flow run_call(const std::string& name, const Call& call);
    /// `make_call` is asked at most once, and gives a Call or a std::cref to one.
    template <class MakeCall> Flow run_named(const std::string& name, MakeCall make_call);
    Flow fork(std::string_view cause, const std::function<Flow()>& one, const std::function<Flow()>& other);
    /// Passes on how nested code ended to the command that ran it.
    void finish(Flow flow) { interruption_ = flow.ways; }
    Flow take_interruption() { return {std::exchange(interruption_, Flow::goes_on)}; }
    Call evaluate_arguments(const Command& command);

    Flow run_if(const Script& script, std::size_t index);
    Flow run_branches(const Script& script, std::size_t index);
    Flow run_foreach(const Script& script, std::size_t index);
    Flow run_while(const Script& script, std::size_t index);
    Flow run_block(const Script& script, std::size_t index);

    void define_routine(const Script& script, std::size_t index);
    Flow call_candidates(std::span<Routine* const> candidates, const Call& call);
    Flow call_routine(Routine& routine, const Call& call);
    Flow call_function(const Routine& routine, const Call& call);
    Flow call_macro(const Routine& routine, const Call& call);

    ScriptCache& scripts_;
    const CommandTable& commands_;
    Handler unknown_command_;
    Directory* directory_ = nullptr;
    std::deque<Routine> routines_;
    Registry<Routine> routine_names_{journal};
    std::shared_ptr<const MacroArguments> macro_arguments_;
    /// What `return(PROPAGATE)` hands on, once the blocks around it have ended.
    std::vector<std::string> propagated_;
    std::deque<std::pair<std::unique_ptr<SourceFile>, Script>> generated_code_;
    NameMap<std::optional<Regex>> regexes_;
    /// For each `if` that has run.
    std::unordered_map<const Command*, VersionTest> version_tests_;
    /// How the built-in command that is running will end.
    unsigned interruption_ = Flow::goes_on;
    /// Why the last stretch of code may or may not have jumped.
    std::string jump_cause_;
    Span command_;
    int calls_ = 0;
    int blocks_ = 0;
    int version_guards_ = 0;
};

} // namespace cudagen::cmake
