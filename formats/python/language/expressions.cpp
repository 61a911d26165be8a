#include "formats/python/language/interpreter.h"
#include "formats/python/language/operators.h"
#include "formats/python/library/library.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::python {
namespace {

Value::Kind collection_kind(const Node& node) {
    if (node.is(Node::Kind::list)) return Value::Kind::list;
    if (node.is(Node::Kind::tuple)) return Value::Kind::tuple;
    return node.is(Node::Kind::set) ? Value::Kind::set : Value::Kind::dict;
}

} // namespace

Value Interpreter::evaluate(const Node& node) {
    const Level level = deeper(node);
    Value value = evaluate_kind(node);
    budget.spend_on(value.text);
    return value;
}

Value Interpreter::evaluate_kind(const Node& node) {
    using enum Node::Kind;
    switch (node.kind) {
    case name: return look_up(node.text);
    case number:
        return Value::parse_number({node.text, {node.span, node.statement}})
            .value_or(Value::unknown("the number " + node.text));
    case string: return make_string(node);
    case list:
    case tuple:
    case set:
    case dict: return make_collection(node);
    case comprehension: return run_comprehension(node);
    case call: return evaluate_call(node);
    case attribute: return attribute_of(evaluate(node[0]), node.text, *this);
    case subscript: return evaluate_subscript(node);
    case binary: return evaluate_binary(node);
    case unary: {
        const Value value = evaluate(node[0]);
        if (node.text != "not") return operate(node.text, Value::of_number(0), value, *this);
        return operate("==", as_boolean(value, heap), Value::of(false), *this);
    }
    case conditional:
        return either_value(evaluate(node[0]), [&] { return evaluate(node[1]); }, [&] { return evaluate(node[2]); });
    case named: bind(node.text, evaluate(node[0])); return look_up(node.text);
    case function: return {.kind = Value::Kind::function, .definition = &node, .closure = frame_};
    case yield: {
        const Value given = evaluate(node[0]);
        const Value all = look_up(std::string(yielded));
        call_method(all, node.text == "from" ? "extend" : "append", {*this, {}, {given}});
        return {};
    }
    default: return Value::unknown(here("the expression"));
    }
}

Value Interpreter::look_up(const std::string& name) {
    if (name == "None") return {};
    if (name == "True" || name == "False") return Value::of(name == "True");
    // Where a variable is not set the script would fail, so one that may be set has its value.
    for (const Frame* frame = frame_; frame != nullptr; frame = frame->parent)
        if (const Item* variable = find_item(heap.items(frame->variables), name)) return variable->value;
    return {Value::Kind::imported, {name, {}}};
}

Value Interpreter::make_string(const Node& node) {
    Text text;
    for (const Node& part : node.children) {
        if (part.is(Node::Kind::piece)) text.append(part.text, {part.span, part.statement});
        else text += formatted(evaluate(part[0]), part.text);
    }
    return Value::of(text);
}

void Interpreter::add_element(const Value& collection, const Node& element) {
    if (element.is(Node::Kind::starred)) {
        call_method(collection, collection.has_keys() ? "update" : "extend", {*this, {}, {evaluate(element[0])}});
        return;
    }
    Item item;
    if (element.is(Node::Kind::pair)) item.key = evaluate(element[0]);
    item.value = evaluate(element.is(Node::Kind::pair) ? element[1] : element);
    heap.add(collection, std::move(item));
}

Value Interpreter::make_collection(const Node& node) {
    Value made = heap.make(collection_kind(node));
    for (const Node& element : node.children)
        add_element(made, element);
    return made;
}

bool Interpreter::run_clauses(const Node& node, std::size_t clause, const Value& made) {
    if (clause == node.children.size()) {
        add_element(made, node[1]);
        return true;
    }
    const Level level = deeper(node);
    const Step rest = [&] { return run_clauses(node, clause + 1, made); };
    const Value value = evaluate(node[clause].children.back());
    const auto visit = [&](const Item& item) {
        return possibly(item.doubt, [&] {
            assign(node[clause][0], item.value);
            return rest();
        });
    };
    if (node[clause].children.size() == 1) return choose(value, rest, [] { return true; });
    return std::ranges::all_of(heap.visited(value), visit);
}

Value Interpreter::run_comprehension(const Node& node) {
    Value made = heap.make(collection_kind(node[0]));
    Frame* const around = frame_;
    enter_frame(around);
    if (!run_clauses(node, 2, made)) throw Failed();
    frame_ = around;
    return made;
}

Value Interpreter::either_value(const Value& test, const std::function<Value()>& one,
                                const std::function<Value()>& other) {
    const auto give = [&](const Value& value) {
        result_ = value;
        return true;
    };
    if (!choose(test, [&] { return give(one()); }, [&] { return give(other()); })) throw Failed();
    return result_;
}

Value Interpreter::evaluate_binary(const Node& node) {
    const Value left = evaluate(node[0]);
    const bool is_and = node.text == "and";
    if (!is_and && node.text != "or") return operate(node.text, left, evaluate(node[1]), *this);
    // An unknown left side is taken for a boolean, so that `unknown and False` comes out false.
    const auto keep_left = [&] { return left.is(Value::Kind::unknown) ? Value::of(!is_and) : left; };
    const auto take_right = [&] { return evaluate(node[1]); };
    return is_and ? either_value(left, take_right, keep_left) : either_value(left, keep_left, take_right);
}

Value Interpreter::evaluate_subscript(const Node& node) {
    const Value owner = evaluate(node[0]);
    if (!node[1].is(Node::Kind::slice)) return element_of(owner, evaluate(node[1]), *this);
    const auto value_of = [&](const Node& bound) { return bound.is(Node::Kind::omitted) ? Value() : evaluate(bound); };
    return slice_of(owner, transformed(node[1].children, value_of), *this);
}

} // namespace cudagen::python
