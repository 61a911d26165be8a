#pragma once

#include "formats/make/language/rule.h"
#include "formats/make/language/scope.h"
#include "model/model.h"
#include "model/read_options.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"

#include <deque>
#include <map>
#include <set>

namespace cudagen::make {

/// What a make process shares with the ones that it starts.
struct Machine {
    FileCache& files;
    OperatingSystem system = OperatingSystem::gnu_linux;
    /// The toolkit whose nvcc is on the PATH.
    Version toolkit;
    Budget budget = Budget();
    /// The files that were read.
    std::map<const SourceFile*, std::vector<Line>> lines;
    /// The variables that conditions have read, each with a text that it was compared to, which may be empty.
    std::vector<Definition> tested;
    /// A `mkdir` may run outside the goal's recipes: in `$(shell)`, or in the recipe of a file to include.
    bool may_make_folders_early = false;
    /// The paths of the included files, such as kernel.d, that a compiler wrote.
    std::vector<std::string> dependency_files;
};

/// How make is started.
struct Invocation {
    std::string folder;
    /// As `-f` would name them.
    std::vector<std::string> makefiles;
    Words goals;
    std::vector<Assignment> definitions;
    std::map<std::string, Text> environment;
    int level = 0;
    /// Something that could not be read and may have set any variable; empty if there is nothing.
    std::string unread;

    [[nodiscard]] std::string first_makefile() const { return paths::resolve(folder, makefiles.front()); }
};

/// An `$(error)` that was reached.
struct Stop {
    std::string message;
    /// The variables that the last condition before it found unset. The user is probably meant to set them.
    std::vector<std::string> unset;
};

/// Gives a variable a value for as long as it lives.
template <class T> class Temporarily {
public:
    Temporarily(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
    Temporarily(const Temporarily&) = delete;
    Temporarily& operator=(const Temporarily&) = delete;
    ~Temporarily() { variable_ = std::move(before_); }

private:
    T& variable_;
    T before_;
};

/// Automatic variables, the arguments of `$(call)`, or the variable of `$(foreach)`.
struct Locals {
    const Locals* outer = nullptr;
    std::vector<std::pair<std::string, Text>> values;
    /// It hides the arguments of outer calls.
    bool is_call = false;
};

/// The state of one run of make.
struct Process {
    Process(Machine& its_machine, Invocation its_invocation);

    /// Runs both sides of an unknown condition, and merges the variables and the texts that they leave.
    Text either_way(const std::string& cause, const std::function<Text()>& one, const std::function<Text()>& other);
    /// Counts one more level of includes, calls, conditionals or prerequisites, and throws past the limit.
    [[nodiscard]] Temporarily<int> nest(const Span& where);

    Machine& machine;
    Invocation invocation;
    Journal journal;

    Scope globals;
    Scope* scope = &globals;
    const Locals* locals = nullptr;
    /// The names that the files read so far assign anywhere.
    std::set<std::string, std::less<>> assigned;
    std::set<std::string> exported;
    bool exports_all = false;

    std::deque<Rule> rules;
    std::vector<TargetVariable> target_variables;
    std::vector<SearchPath> search_paths;
    bool expands_twice = false;
    /// The files that `include` did not find.
    Words missing_includes;

    std::deque<Branch> branches;
    const Branch* branch = nullptr;
    std::optional<Stop> stop;

    /// The variables that are being expanded, outermost first.
    std::vector<std::string> expanding;
    /// While a condition is expanded, it collects the variables that are read; otherwise null.
    std::vector<std::string>* tested = nullptr;
    std::vector<std::string> last_tested;
    int nesting = 0;
    int open_references = 0;
};

} // namespace cudagen::make
