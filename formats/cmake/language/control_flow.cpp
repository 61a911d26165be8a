// Conditions, loops and blocks.
#include "formats/cmake/language/condition.h"
#include "formats/cmake/language/interpreter.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/values/partial.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// The rounds of a `foreach`, made one at a time.
class Rounds {
public:
    Rounds(Interpreter& interpreter, const Call& call) : origin_(call.origin()), names_{call[0]} {
        const std::size_t in = call.index_of("IN");
        if (call[1] == "RANGE") read_range(call);
        else if (call[in + 1] == "ZIP_LISTS") read_zip(interpreter, call, in);
        else if (in == 1) read_lists(interpreter, call);
        else columns_.push_back(copy_of(call.from(1)));
        for (const Texts& column : columns_)
            count_ = std::max(count_, column.size());
    }

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    [[nodiscard]] std::size_t count() const { return count_; }

    /// Sets the loop's variables. Returns why the round may not happen, if so.
    std::string begin(std::size_t round, Variables& variables) const {
        if (columns_.empty()) {
            variables.set(names_[0], {std::to_string(first_ + (step_ * static_cast<std::int64_t>(round))), origin_});
            return {};
        }
        std::string doubt;
        for (std::size_t i = 0; i < std::min(names_.size(), columns_.size()); ++i) {
            if (round >= columns_[i].size()) {
                variables.scope().unset(names_[i]);
                continue;
            }
            Item item = item_of(columns_[i][round]);
            if (!item.certain()) doubt = item.doubt;
            variables.set(names_[i], std::move(item.text));
        }
        return doubt;
    }

private:
    void read_range(const Call& call) {
        const auto first = call.size() > 3 ? parse_int(call[2]) : 0;
        const auto last = parse_int(call[call.size() > 3 ? 3 : 2]);
        const auto step = call.size() > 4 ? parse_int(call[4]) : 0;
        if (!first || !last || !step) {
            columns_ = {{call.unknown_result()}};
            return;
        }
        first_ = *first;
        step_ = *step;
        if (step_ == 0) step_ = *first > *last ? -1 : 1;
        const std::int64_t distance = *last - first_;
        if (distance == 0 || (distance > 0) == (step_ > 0)) count_ = static_cast<std::size_t>(distance / step_) + 1;
    }

    void read_lists(Interpreter& interpreter, const Call& call) {
        Texts& column = columns_.emplace_back();
        const Keywords keywords(call.from(2), {"LISTS", "ITEMS"});
        for (const auto& [keyword, values] : keywords.sections()) {
            for (const Text& value : values) {
                if (keyword == "LISTS") split_list_into(column, interpreter.list_named(value), Empties::keep);
                else column.push_back(value);
            }
        }
    }

    void read_zip(Interpreter& interpreter, const Call& call, std::size_t in) {
        names_.clear();
        for (const Text& list : call.from(in + 2)) {
            names_.push_back(in == 1 ? call[0] + "_" + std::to_string(names_.size()) : call[names_.size()]);
            columns_.push_back(split_list(interpreter.list_named(list), Empties::keep));
        }
    }

    Origin origin_;
    std::vector<std::string> names_;
    /// The values of each variable; none for a range.
    std::vector<Texts> columns_;
    std::int64_t first_ = 0;
    std::int64_t step_ = 1;
    std::size_t count_ = 0;
};

/// After `if(NOT Foo_FOUND) message(FATAL_ERROR …) endif()` the package is there.
void assume_found(Variables& variables, const Command& test, bool holds) {
    const bool negated = test.arguments.size() == 2 && test.arguments[0].text == "NOT";
    if (test.arguments.size() != (negated ? 2 : 1) || holds == negated) return;
    if (const Argument& name = test.arguments.back(); name.literal && name.text.ends_with("_FOUND"))
        variables.define(name.text, "TRUE");
}

} // namespace

/// Steps that run one after the other: commands, or the rounds of a loop. After a step that may have jumped away,
/// the rest runs as one side of an unknown condition.
class Interpreter::Sequence {
public:
    explicit Sequence(Interpreter& interpreter) : interpreter_(interpreter) {}

    /// False if no further step can run.
    bool add(Flow step) {
        last_ = step;
        if (step.may(Flow::goes_on) && step.ways != Flow::goes_on) {
            jumps_ |= step.ways & ~Flow::goes_on;
            last_ = {};
            causes_.push_back(interpreter_.jump_cause_);
            interpreter_.journal.begin_branch(causes_.back());
        }
        return step.may(Flow::goes_on);
    }

    Flow finish() {
        for (bool alive = last_.ways != 0; !causes_.empty(); causes_.pop_back(), alive = true) {
            const Journal::Changes changes = interpreter_.journal.end_branch();
            if (alive) interpreter_.journal.merge(changes, {}, causes_.back());
            interpreter_.jump_cause_ = causes_.back();
        }
        return {last_.ways | jumps_};
    }

private:
    Interpreter& interpreter_;
    std::vector<std::string> causes_;
    unsigned jumps_ = 0;
    Flow last_;
};

Interpreter::Flow Interpreter::run_range(const Script& script, std::size_t begin, std::size_t end) {
    const Nesting nesting(*this, Nesting::Kind::block);
    Sequence sequence(*this);
    for (std::size_t index = begin; index < end && sequence.add(run_command(script, index)); ++index)
        index = end_of_chain(script, index);
    return sequence.finish();
}

Interpreter::Flow Interpreter::run_if(const Script& script, std::size_t index) {
    const auto [known, is_new] = version_tests_.try_emplace(&script.commands[index]);
    if (is_new) known->second = classify_version_test(script, index);
    const VersionTest test = known->second;
    if (test != VersionTest::none) ++version_guards_;
    const Flow flow = run_branches(script, index);
    if (test == VersionTest::guards_block) --version_guards_;
    return flow;
}

Interpreter::Flow Interpreter::run_branches(const Script& script, std::size_t index) {
    for (;; index = script.commands[index].partner) {
        const Command& test = script.commands[index];
        if (test.name == "endif") return {};
        if (test.name == "else") return run_body(script, index);
        const Verdict verdict = evaluate_condition(*this, test);
        if (verdict.truth != Truth::unknown) observe_decision(*this, script, index, verdict.truth == Truth::yes);
        if (verdict.truth == Truth::yes) return run_body(script, index);
        if (verdict.truth == Truth::no) continue;
        Flow taken;
        Flow passed;
        const Flow flow = fork(
            verdict.cause, [&] { return taken = run_body(script, index); },
            [&] { return passed = run_branches(script, test.partner); });
        if (taken.ways == 0 || passed.ways == 0) assume_found(variables, test, taken.ways != 0);
        return flow;
    }
}

Interpreter::Flow Interpreter::run_foreach(const Script& script, std::size_t index) {
    const Rounds rounds(*this, evaluate_arguments(script.commands[index]));
    std::vector<std::optional<Value>> before;
    for (const std::string& name : rounds.names()) {
        const Value* value = variables.scope().find_without_fallback(name);
        if (value != nullptr) budget.spend_on(value->text);
        before.push_back(value != nullptr ? std::optional(*value) : std::nullopt);
    }
    const auto run_round = [&] { return run_body(script, index).landed(Flow::continues); };
    Sequence sequence(*this);
    for (std::size_t round = 0; round < rounds.count(); ++round) {
        budget.begin_round(round);
        const std::string doubt = rounds.begin(round, variables);
        if (!sequence.add(doubt.empty() ? run_round() : fork(doubt, run_round, [] { return Flow{}; }))) break;
    }
    const Flow flow = sequence.finish().landed(Flow::breaks);
    for (std::size_t i = 0; i < before.size(); ++i) {
        const std::string& name = rounds.names()[i];
        if (before[i]) variables.scope().set(name, std::move(*before[i]));
        else if (policies.is_new(Policy::foreach_restores_unset)) variables.scope().unset(name);
        else variables.set(name, variables.cache.text(name));
    }
    return flow;
}

Interpreter::Flow Interpreter::run_while(const Script& script, std::size_t index) {
    const auto run_round = [&] { return run_body(script, index).landed(Flow::continues); };
    Flow flow;
    Verdict verdict;
    for (std::size_t round = 0; flow.ways == Flow::goes_on; ++round) {
        budget.move_to(script.commands[index].span);
        budget.begin_round(round);
        verdict = evaluate_condition(*this, script.commands[index]);
        if (verdict.truth == Truth::no) return {};
        if (verdict.truth == Truth::unknown) break;
        flow = run_round();
        verdict.cause = jump_cause_;
    }
    if (flow.may(Flow::goes_on)) {
        // How often it runs from here on is not known, so one more round stands for them all.
        journal.begin_branch(verdict.cause);
        flow.ways |= run_round().ways;
        journal.blur(journal.end_branch(), verdict.cause);
        jump_cause_ = verdict.cause;
    }
    return flow.landed(Flow::breaks);
}

Interpreter::Flow Interpreter::run_block(const Script& script, std::size_t index) {
    const Call call = evaluate_arguments(script.commands[index]);
    const Keywords keywords(call.arguments, {"SCOPE_FOR", "PROPAGATE"});
    const Policies outer_policies = policies;
    Table scope(journal, &variables.scope(), &variables.cache);
    const bool scoped = !keywords.has("SCOPE_FOR") || call.has("VARIABLES");
    Table& outer = variables.enter(scoped ? scope : variables.scope());
    const Flow flow = run_body(script, index);
    if (scoped) {
        for (const Text& name : keywords.all("PROPAGATE"))
            variables.set_in_parent(name.str(), scope.find_without_fallback(name.str()));
        for (const std::string& name : propagated_)
            variables.set_in_parent(name, scope.find_without_fallback(name));
    }
    variables.enter(outer);
    if (!keywords.has("SCOPE_FOR") || call.has("POLICIES")) policies = outer_policies;
    return flow;
}

} // namespace cudagen::cmake
