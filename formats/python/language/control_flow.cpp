#include "formats/python/language/interpreter.h"
#include "formats/python/language/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cudagen::python {

bool Interpreter::is_certain() const {
    return doubts_.empty() && std::ranges::all_of(exits_, [](const Exit& exit) { return exit.jump == "raise"; });
}

std::string Interpreter::here(std::string_view what) const {
    return fmt::format("{} at line {}", what, statement_.file->position(statement_.begin).line);
}

void Interpreter::raise() {
    leave("raise");
    throw Failed();
}

Value Interpreter::unknown_result(const std::string& cause) {
    if (is_trying()) exits_.push_back({"raise", heap.copy(), {}, cause});
    return Value::unknown(cause);
}

bool Interpreter::survives(const Step& step) {
    Frame* const frame = frame_;
    try {
        return step();
    } catch (const Failed&) {
        budget.spend(100);
        frame_ = frame;
        return false;
    }
}

bool Interpreter::fork(const std::string& cause, const Step& one, const Step& other) {
    Heap before = heap.copy();
    doubts_.push_back(cause);
    result_ = {};
    const bool first_goes_on = survives(one);
    Heap first = std::exchange(heap, std::move(before));
    const Value first_result = std::exchange(result_, {});
    const bool second_goes_on = survives(other);
    doubts_.pop_back();
    if (!first_goes_on) return second_goes_on;
    result_ = second_goes_on ? first.merge(heap, first_result, result_, cause) : first_result;
    heap = std::move(first);
    return true;
}

bool Interpreter::choose(const Value& test, const Step& one, const Step& other) {
    const Value holds = as_boolean(test, heap);
    if (!holds.is_known()) return fork(holds.cause(), one, other);
    return holds.number != 0 ? one() : other();
}

bool Interpreter::possibly(const std::string& doubt, const Step& step) {
    return doubt.empty() ? step() : fork(doubt, step, [] { return true; });
}

/// The heap is of no use afterwards, until fork() or rejoin() puts another in its place.
bool Interpreter::leave(std::string_view jump, const Value& result) {
    if (jump == "raise" && !is_trying()) {
        if (is_certain() && !outcome.failure) outcome.failure = statement_;
        return false;
    }
    exits_.push_back(
        {jump, std::move(heap), result, doubts_.empty() ? here("the " + std::string(jump)) : doubts_.back()});
    return false;
}

/// Merges the ways that have left by this kind of jump into the present one. False if there is none at all.
bool Interpreter::rejoin(std::string_view jump, std::size_t first_exit, bool is_alive) {
    const auto waiting = std::stable_partition(exits_.begin() + static_cast<std::ptrdiff_t>(first_exit), exits_.end(),
                                               [&](const Exit& exit) { return exit.jump != jump; });
    for (auto exit = exits_.end(); exit != waiting; is_alive = true) {
        --exit;
        result_ = is_alive ? exit->heap.merge(heap, exit->result, result_, exit->cause) : exit->result;
        heap = std::move(exit->heap);
    }
    exits_.erase(waiting, exits_.end());
    return is_alive;
}

bool Interpreter::run_cases(const Node& node, std::size_t first) {
    const Step own = [&] { return execute(node[first]); };
    if (first + 1 == node.children.size()) return own();
    const Level level = deeper(node);
    return fork(here("the choice"), own, [&] { return run_cases(node, first + 1); });
}

bool Interpreter::run_for(const Node& node) {
    const std::size_t first_exit = exits_.size();
    bool is_alive = true;
    std::size_t round = 0;
    for (const Item& item : heap.visited(evaluate(node[1]))) {
        budget.begin_round(++round);
        is_alive = possibly(item.doubt, [&] {
            assign(node[0], item.value);
            return rejoin("continue", first_exit, execute(node[2]));
        });
        if (!is_alive) break;
    }
    return rejoin("break", first_exit, is_alive && execute(node[3]));
}

bool Interpreter::run_while(const Node& node) {
    const std::size_t first_exit = exits_.size();
    bool is_alive = true;
    // Where the end is not known, two rounds show what the loop changes.
    for (std::size_t round = 1, doubtful_rounds = 0; is_alive && doubtful_rounds < 2; ++round) {
        budget.begin_round(round);
        is_alive = survives([&] {
            const Value test = as_boolean(evaluate(node[1]), heap);
            if (!test.is_known() || exits_.size() > first_exit) ++doubtful_rounds;
            return choose(
                test, [&] { return rejoin("continue", first_exit, execute(node[2])); },
                [&] { return execute(node[3]) && leave("break"); });
        });
    }
    return rejoin("break", first_exit, is_alive);
}

bool Interpreter::run_attempt(const Node& node) {
    const std::size_t first_exit = exits_.size();
    const int has_handlers = node[1].children.empty() ? 0 : 1;
    attempts_ += has_handlers;
    bool is_alive = execute(node[0]);
    attempts_ -= has_handlers;

    const auto since = exits_.begin() + static_cast<std::ptrdiff_t>(first_exit);
    const auto raised = std::find_if(since, exits_.end(), [](const Exit& exit) { return exit.jump == "raise"; });
    if (has_handlers == 0 || raised == exits_.end()) return is_alive && execute(node[2]) && execute(node[3]);
    const std::string cause = raised->cause;
    const Step handle = [&] { return rejoin("raise", first_exit, false) && run_cases(node[1]); };
    is_alive = is_alive ? fork(cause, handle, [&] { return execute(node[2]); }) : handle();
    return is_alive && execute(node[3]);
}

} // namespace cudagen::python
