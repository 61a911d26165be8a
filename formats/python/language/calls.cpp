#include "formats/python/language/interpreter.h"
#include "formats/python/library/library.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::python {
namespace {

bool yields(const Node& node, Budget& budget) {
    budget.spend(1);
    return node.is(Node::Kind::yield) || std::ranges::any_of(node.children, [&](const Node& child) {
               return !child.is(Node::Kind::function) && yields(child, budget);
           });
}

void add_starred(const Value& values, bool has_names, Call& call) {
    const Heap& heap = call.python.heap;
    if (has_names && values.is(Value::Kind::dict)) {
        for (const Item& item : heap.items(values))
            if (item.key.is_known()) call.keywords.push_back(item);
            else call.open_because = item.doubt;
        return;
    }
    for (const Item& item : heap.visited(values))
        if (item.doubt.empty()) call.arguments.push_back(item.value);
        else call.open_because = item.doubt;
}

} // namespace

Value Call::argument(std::size_t position, std::string_view name) const {
    if (position < arguments.size()) return arguments[position];
    const Item* named = name.empty() ? nullptr : find_item(keywords, name);
    if (named != nullptr) return named->doubt.empty() ? named->value : Value::unknown(named->doubt);
    return open_because.empty() ? Value() : Value::unknown(open_because);
}

Value Interpreter::evaluate_call(const Node& node) {
    const Node& callee = node[0];
    const bool has_owner = callee.is(Node::Kind::attribute);
    const Value first = evaluate(has_owner ? callee[0] : callee);
    Call call{*this, {callee.span, node.statement}};
    for (const Node& argument : std::span(node.children).subspan(1)) {
        if (argument.is(Node::Kind::starred)) add_starred(evaluate(argument[0]), argument.text == "**", call);
        else if (argument.is(Node::Kind::keyword))
            call.keywords.push_back({evaluate(argument[0]), {}, Value::of_string(argument.text)});
        else call.arguments.push_back(evaluate(argument));
    }
    if (has_owner && !first.is(Value::Kind::imported)) return call_method(first, callee.text, call);
    return call_value(has_owner ? attribute_of(first, callee.text, *this) : first, call);
}

Value Interpreter::call_value(const Value& function, const Call& call) {
    const Level level = deeper(script_);
    return function.is(Value::Kind::function) ? call_function(function, call) : call_library(function, call);
}

void Interpreter::bind_parameters(const Node& parameters, const Call& call) {
    std::size_t position = 0;
    Items keywords = call.keywords;
    if (!call.open_because.empty()) keywords.push_back(Item::any_number(call.open_because));
    for (const Node& parameter : parameters.children) {
        if (parameter.is(Node::Kind::keyword)) {
            const bool is_given = position < call.arguments.size() || !call.open_because.empty() ||
                                  find_item(keywords, parameter.text) != nullptr;
            bind(parameter.text, is_given ? call.argument(position++, parameter.text) : evaluate(parameter[0]));
            std::erase_if(keywords, [&](const Item& item) { return item.key.str() == parameter.text; });
        } else if (parameter.text == "**") {
            bind(parameter[0].text, heap.make(Value::Kind::dict, keywords));
        } else {
            const Value rest = heap.make(Value::Kind::tuple);
            for (; position < call.arguments.size(); ++position)
                heap.add(rest, {call.arguments[position]});
            if (!call.open_because.empty()) heap.add(rest, Item::any_number(call.open_because));
            bind(parameter[0].text, rest);
        }
    }
}

Value Interpreter::call_function(const Value& function, const Call& call) {
    const Node& definition = *function.definition;
    const auto running = std::ranges::count(running_, &definition);
    if (constexpr int most_recursions = 12; running > (is_certain() ? most_recursions : 1))
        return Value::unknown(here("the recursion"));
    Frame* const caller = frame_;
    const std::size_t first_exit = exits_.size();
    running_.push_back(&definition);
    enter_frame(function.closure);
    Value gathered;
    const bool reaches_end = survives([&] {
        bind_parameters(definition[0], call);
        if (yields(definition[1], budget)) bind(yielded, gathered = heap.make(Value::Kind::list));
        return definition.is_statement() ? execute(definition[1]) : leave("return", evaluate(definition[1]));
    });
    running_.pop_back();
    frame_ = caller;
    result_ = {};
    if (!rejoin("return", first_exit, reaches_end)) throw Failed();
    return gathered.is_sequence() ? gathered : result_;
}

void Interpreter::call_loaders(const Node& node) {
    if (!node.is(Node::Kind::function)) {
        for (const Node& child : node.children)
            call_loaders(child);
        return;
    }
    if (!contains(text_of(node.span), "load")) return;
    Heap before = heap.copy();
    survives([&] {
        call_function({.kind = Value::Kind::function, .definition = &node, .closure = frame_},
                      {.python = *this, .open_because = "the arguments of " + node.text + "()"});
        return true;
    });
    heap = std::move(before);
}

} // namespace cudagen::python
