#include "formats/python/language/interpreter.h"
#include "formats/python/language/operators.h"
#include "formats/python/library/library.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <algorithm>
#include <utility>

namespace cudagen::python {

Interpreter::Interpreter(const Node& script, const Machine& host)
    : machine(host), budget(limits::evaluation_steps / 4), folder(paths::parent(script.span.file->path())),
      script_(script), statement_(script.span) {
    const Span start = script.span.file->span(0, 0);
    enter_frame(nullptr);
    bind("__name__", Value::of_string("__main__"));
    bind("__file__", Value::of_string(script.span.file->path(), Origin::build_default_at(start)));
    environment = first_environment(*this, start);
}

Outcome Interpreter::run(bool enters_functions) && {
    if (execute(script_) && enters_functions && outcome.extensions.empty()) call_loaders(script_);
    return std::move(outcome);
}

bool Interpreter::execute(const Node& node) {
    const Level level = deeper(node);
    const Span around = std::exchange(statement_, node.span ? node.span : statement_);
    budget.move_to(statement_);
    budget.spend(1);
    const bool is_alive = survives([&] { return execute_statement(node); });
    statement_ = around;
    return is_alive;
}

bool Interpreter::execute_statement(const Node& node) {
    using enum Node::Kind;
    switch (node.kind) {
    case block: return std::ranges::all_of(node.children, [&](const Node& child) { return execute(child); });
    case choice: return choose(evaluate(node[0]), [&] { return execute(node[1]); }, [&] { return execute(node[2]); });
    case cases: return run_cases(node);
    case loop: return node[0].is(omitted) ? run_while(node) : run_for(node);
    case attempt: return run_attempt(node);
    case jump: return leave(node.text, node.text == "return" && !node[0].is(omitted) ? evaluate(node[0]) : Value());
    case assertion: {
        const Value holds =
            as_boolean(evaluate(node[0].is(tuple) && !node[0].children.empty() ? node[0][0] : node[0]), heap);
        if (!holds.is_known() || holds.number != 0) break;
        if (is_trying()) raise();
        // It is often about a submodule that is not checked out, so the rest is still worth reading.
        if (is_certain() && !outcome.failure) outcome.failure = node.span;
        break;
    }
    case assignment: {
        const Value value = evaluate(node.children.back());
        for (const Node& target : std::span(node.children).first(node.children.size() - 1))
            assign(target, value);
        break;
    }
    case function: bind(node.text, evaluate(node)); break;
    case type:
        has_own_build_step = has_own_build_step || contains(text_of(node.span), "extra_compile_args") ||
                             contains(text_of(node.span), "extra_postargs");
        bind(node.text, Value::unknown("the class " + node.text));
        break;
    case update: update_variable(node); break;
    case declaration: declare(node.text, node[0]); break;
    case Node::Kind::import: import_name(node); break;
    default: evaluate(node[0]);
    }
    return true;
}

void Interpreter::enter_frame(const Frame* parent) {
    frame_ = &frames_.emplace_back(Frame{heap.make(Value::Kind::dict), parent});
}

void Interpreter::bind(std::string_view name, Value value) {
    const Frame* owner = frame_;
    for (const auto& [borrowed, lender] : frame_->borrowed)
        if (borrowed == name) owner = lender;
    heap.put(owner->variables, name, std::move(value));
}

void Interpreter::assign(const Node& target, const Value& value) {
    if (target.is(Node::Kind::name)) return bind(target.text, value);
    if (target.is(Node::Kind::tuple) || target.is(Node::Kind::list)) return unpack(target, value);
    if (!target.is(Node::Kind::attribute) && !target.is(Node::Kind::subscript)) return;
    const Value owner = evaluate(target[0]);
    const Value key = target.is(Node::Kind::attribute) ? Value::of_string(target.text) : evaluate(target[1]);
    if (owner.is_same_as(environment)) note_assignment(*this, key, statement_);
    if (owner.has_keys()) return heap.add(owner, {value, {}, key});
    if (!owner.is_sequence()) return;
    if (const auto at = position_in(heap.items(owner), key)) heap.change(owner)[*at].value = value;
    else heap.change(owner) = {Item::any_number(here("the assignment"))};
}

void Interpreter::unpack(const Node& targets, const Value& value) {
    Items items = heap.visited(value);
    const auto star = std::ranges::find(targets.children, Node::Kind::starred, &Node::kind);
    std::string doubt = doubt_in(items);
    if (doubt.empty() && star != targets.children.end() && items.size() + 1 >= targets.children.size()) {
        const auto first = items.begin() + (star - targets.children.begin());
        const auto last = items.end() - (targets.children.end() - star - 1);
        const Value rest = heap.make(Value::Kind::list, {first, last});
        items.insert(items.erase(first, last), {rest});
    }
    if (doubt.empty() && items.size() != targets.children.size()) doubt = here("the assignment");
    for (std::size_t at = 0; at < targets.children.size(); ++at)
        assign(targets[at].is(Node::Kind::starred) ? targets[at][0] : targets[at],
               doubt.empty() ? items[at].value : Value::unknown(doubt));
}

void Interpreter::update_variable(const Node& node) {
    const Value old = evaluate(node[0]);
    const Value more = evaluate(node[1]);
    // These change the collection itself, for all who share it.
    const bool extends = old.is(Value::Kind::list) && node.text == "+";
    const bool unites = (old.is(Value::Kind::set) || old.is(Value::Kind::dict)) && node.text == "|";
    if (extends || unites) call_method(old, extends ? "extend" : "update", {*this, {}, {more}});
    else assign(node[0], operate(node.text, old, more, *this));
}

void Interpreter::declare(const std::string& keyword, const Node& names) {
    if (names.is(Node::Kind::tuple)) {
        for (const Node& name : names.children)
            declare(keyword, name);
    } else if (keyword == "del" && names.is(Node::Kind::subscript)) {
        const Value owner = evaluate(names[0]);
        call_method(owner, "pop", {*this, {}, {evaluate(names[1]), Value()}});
    } else if (keyword != "del" && frame_->parent != nullptr) {
        frame_->borrowed.emplace_back(names.text, keyword == "global" ? &frames_.front() : frame_->parent);
    }
}

void Interpreter::import_name(const Node& node) {
    const std::string& name = node[0].text;
    if (!is_always_installed(name)) unknown_result("whether " + name + " is installed");
    if (node.text != "*") return bind(node.text, imported(name, *this));
    for (const std::string_view member : members_of(name))
        bind(member, imported(name + std::string(member), *this));
}

} // namespace cudagen::python
