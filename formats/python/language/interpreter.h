#pragma once

#include "formats/python/language/heap.h"
#include "formats/python/script_run.h"
#include "formats/python/syntax/node.h"

#include <deque>
#include <functional>

namespace cudagen::python {

/// The variables of the module, of one call, or of a comprehension.
struct Frame {
    Value variables;
    const Frame* parent = nullptr;
    /// The names that `global` and `nonlocal` have given to another frame.
    std::vector<std::pair<std::string, const Frame*>> borrowed;
};

class Interpreter;

struct Call {
    Interpreter& python;
    Origin origin;
    std::vector<Value> arguments;
    Items keywords;
    /// Why there may be further arguments; empty if there are none.
    std::string open_because;

    /// By its position or its name; None if it is not given.
    [[nodiscard]] Value argument(std::size_t position, std::string_view name = {}) const;
    [[nodiscard]] Value keyword(std::string_view name) const { return argument(arguments.size(), name); }
};

/// Follows a script without doing anything that it says. Where a test cannot be decided it runs both sides and merges
/// what they leave, so a value is known only if it is the same on every way there.
class Interpreter {
public:
    Interpreter(const Node& script, const Machine& host);

    /// With `enters_functions`, it goes on to those that load an extension, if the module itself loads none.
    Outcome run(bool enters_functions) &&;

    // The rest is for the library.

    const Machine& machine;
    Outcome outcome;
    Budget budget;
    Heap heap{budget};
    /// os.environ.
    Value environment;
    /// The working folder.
    std::string folder;
    /// A class of the script's own handles extra_compile_args, and may change them as it builds.
    bool has_own_build_step = false;

    Value call_value(const Value& function, const Call& call);
    /// Whether every way through the script that does not fail comes here.
    [[nodiscard]] bool is_certain() const;
    [[nodiscard]] bool is_trying() const { return attempts_ > 0; }
    /// Ends this way through the script with an exception.
    [[noreturn]] void raise();
    /// For what is not followed: it may fail, and its result is unknown.
    Value unknown_result(const std::string& cause);
    /// "`what` at line 12".
    [[nodiscard]] std::string here(std::string_view what) const;

private:
    /// False if no way leads past it.
    using Step = std::function<bool()>;
    /// Leaves an expression that has no value, since every way through it fails.
    struct Failed {};
    /// A way through the script that waits for the end of its loop, function or `try`.
    struct Exit {
        std::string_view jump;
        Heap heap;
        Value result;
        std::string cause;
    };

    /// The variable in which a generator gathers its values.
    static constexpr std::string_view yielded = "<yielded>";

    [[nodiscard]] Level deeper(const Node& node) { return {depth_, node.statement, "calls and expressions pass"}; }

    // control_flow.cpp
    bool survives(const Step& step);
    bool fork(const std::string& cause, const Step& one, const Step& other);
    bool choose(const Value& test, const Step& one, const Step& other);
    bool possibly(const std::string& doubt, const Step& step);
    bool leave(std::string_view jump, const Value& result = {});
    bool rejoin(std::string_view jump, std::size_t first_exit, bool is_alive);
    bool run_cases(const Node& node, std::size_t first = 0);
    bool run_for(const Node& node);
    bool run_while(const Node& node);
    bool run_attempt(const Node& node);

    // statements.cpp
    bool execute(const Node& node);
    bool execute_statement(const Node& node);
    void enter_frame(const Frame* parent);
    void bind(std::string_view name, Value value);
    void assign(const Node& target, const Value& value);
    void unpack(const Node& targets, const Value& value);
    void update_variable(const Node& node);
    void declare(const std::string& keyword, const Node& names);
    void import_name(const Node& node);

    // expressions.cpp
    Value evaluate(const Node& node);
    Value evaluate_kind(const Node& node);
    Value look_up(const std::string& name);
    Value make_string(const Node& node);
    void add_element(const Value& collection, const Node& element);
    Value make_collection(const Node& node);
    bool run_clauses(const Node& node, std::size_t clause, const Value& made);
    Value run_comprehension(const Node& node);
    Value either_value(const Value& test, const std::function<Value()>& one, const std::function<Value()>& other);
    Value evaluate_binary(const Node& node);
    Value evaluate_subscript(const Node& node);

    // calls.cpp
    Value evaluate_call(const Node& node);
    void bind_parameters(const Node& parameters, const Call& call);
    Value call_function(const Value& function, const Call& call);
    void call_loaders(const Node& node);

    const Node& script_;
    std::deque<Frame> frames_;
    Frame* frame_ = nullptr;
    /// What a way through a function or a choice of values gives.
    Value result_;
    Span statement_;
    std::vector<Exit> exits_;
    /// The causes of the unknown conditions that are being followed.
    std::vector<std::string> doubts_;
    std::vector<const Node*> running_;
    int attempts_ = 0;
    int depth_ = 0;
};

} // namespace cudagen::python
