#include "formats/python/language/operators.h"

#include "formats/python/library/library.h"
#include "model/truth.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>
#include <cmath>

namespace cudagen::python {
namespace {

template <class T> int sign_of_difference(const T& a, const T& b) { return a < b ? -1 : static_cast<int>(b < a); }

std::optional<std::vector<int>> release_of(const Value& value, const Heap& heap) {
    std::vector<int> numbers;
    if (value.is_known_text()) numbers = numbers_of_version(value.str());
    else if (!value.is(Value::Kind::tuple)) return std::nullopt;
    else
        for (const Item& item : heap.items(value)) {
            const std::optional<int> number = parse_int(item.value.str());
            if (!number || !item.doubt.empty()) return std::nullopt;
            numbers.push_back(*number);
        }
    while (!numbers.empty() && numbers.back() == 0)
        numbers.pop_back();
    return numbers;
}

Truth are_equal(const Value& a, const Value& b, const Heap& heap) {
    if (const auto order = order_of(a, b, heap)) return truth(*order == 0);
    if (a.is(Value::Kind::unknown) || b.is(Value::Kind::unknown)) return Truth::unknown;
    if (a.is(Value::Kind::imported) || b.is(Value::Kind::imported))
        return a.is_same_as(b) ? Truth::yes : Truth::unknown;
    if (a.is(Value::Kind::none) || b.is(Value::Kind::none)) return truth(a.kind == b.kind);
    return a.is_text() != b.is_text() ? Truth::no : Truth::unknown;
}

Truth is_member(const Value& part, const Value& whole, Interpreter& python) {
    if (whole.is_same_as(python.environment)) note_reading(python, part);
    if (whole.is_text()) {
        if (!part.is_known_text() || !whole.is_known()) return Truth::unknown;
        return truth(contains(whole.str(), part.str()));
    }
    Truth found = Truth::no;
    for (const Item& item : python.heap.visited(whole))
        found = either(
            found, both(are_equal(item.value, part, python.heap), item.doubt.empty() ? Truth::yes : Truth::unknown));
    return found;
}

std::optional<Truth> compare(std::string_view symbol, const Value& a, const Value& b, Interpreter& python) {
    if (is_one_of(symbol, {"==", "is"})) return are_equal(a, b, python.heap);
    if (is_one_of(symbol, {"!=", "is not"})) return negation(are_equal(a, b, python.heap));
    if (symbol == "in") return is_member(a, b, python);
    if (symbol == "not in") return negation(is_member(a, b, python));
    if (!is_one_of(symbol, {"<", "<=", ">", ">="})) return std::nullopt;
    const std::optional<int> order = order_of(a, b, python.heap);
    if (!order) return Truth::unknown;
    return truth(*order == 0 ? symbol.ends_with('=') : (*order < 0) == symbol.starts_with('<'));
}

std::optional<Value> calculate(std::string_view symbol, const Value& a, const Value& b) {
    const Value::Kind kind = std::max({a.kind, b.kind, Value::Kind::integer});
    if (symbol == "+") return Value::of_number(a.number + b.number, kind);
    if (symbol == "-") return Value::of_number(a.number - b.number, kind);
    if (symbol == "*") return Value::of_number(a.number * b.number, kind);
    if (b.number == 0) return std::nullopt;
    const double quotient = std::floor(a.number / b.number);
    if (symbol == "/") return Value::of_number(a.number / b.number, Value::Kind::real);
    if (symbol == "//") return Value::of_number(quotient, kind);
    if (symbol == "%") return Value::of_number(a.number - (quotient * b.number), kind);
    return std::nullopt;
}

std::optional<Value> combine(std::string_view symbol, const Value& a, const Value& b, Interpreter& python) {
    if (symbol == "%" && a.is_known_text()) return interpolate(a.text, b, python);
    if (symbol == "/" && (a.is(Value::Kind::path) || b.is(Value::Kind::path)))
        return Value{Value::Kind::path, join_paths({a, b})};
    if (symbol == "+" && (a.is_text() || b.is_text())) return Value::of(a.as_text() += b.as_text());
    const bool joins = symbol == "+" && (a.is_sequence() || b.is_sequence());
    if (!joins && !(symbol == "|" && (a.is(Value::Kind::set) || a.is(Value::Kind::dict)))) return std::nullopt;
    Value all = python.heap.make(a.is_sequence() || !joins ? a.kind : b.kind);
    for (const Value& part : {a, b})
        call_method(all, joins ? "extend" : "update", {python, {}, {part}});
    return all;
}

} // namespace

Value as_boolean(const Value& value, const Heap& heap) {
    if (value.is_number() || value.is(Value::Kind::none)) return Value::of(value.number != 0);
    if (value.is_sequence() || value.is(Value::Kind::dict)) {
        const Items& items = heap.items(value);
        const bool has_one = std::ranges::any_of(items, [](const Item& item) { return item.doubt.empty(); });
        return has_one || items.empty() ? Value::of(has_one) : Value::unknown(doubt_in(items));
    }
    if (!value.is_known()) return Value::unknown(value.cause());
    return Value::of(!value.is(Value::Kind::string) || !value.text.empty());
}

Value operate(std::string_view symbol, const Value& left, const Value& right, Interpreter& python) {
    std::optional<Value> result;
    if (const auto holds = compare(symbol, left, right, python)) {
        if (*holds != Truth::unknown) result = Value::of(*holds == Truth::yes);
    } else {
        result = left.is_number() && right.is_number() ? calculate(symbol, left, right)
                                                       : combine(symbol, left, right, python);
    }
    return result ? *result : unknown_from({left, right}, "the operation", python);
}

std::optional<int> order_of(const Value& left, const Value& right, const Heap& heap, int depth) {
    if (left.is_number() && right.is_number()) return sign_of_difference(left.number, right.number);
    if (left.is(Value::Kind::version) || right.is(Value::Kind::version)) {
        const auto a = release_of(left, heap);
        const auto b = release_of(right, heap);
        return a && b ? std::optional(sign_of_difference(*a, *b)) : std::nullopt;
    }
    if (left.is_known_text() && right.is_known_text()) return sign_of_difference(left.str(), right.str());
    if (constexpr int deepest = 4;
        depth > deepest || left.kind != right.kind || !left.is_sequence() || left.is(Value::Kind::set))
        return std::nullopt;
    const Items& a = heap.items(left);
    const Items& b = heap.items(right);
    if (!doubt_in(a).empty() || !doubt_in(b).empty()) return std::nullopt;
    for (std::size_t at = 0; at < std::min(a.size(), b.size()); ++at)
        if (const auto order = order_of(a[at].value, b[at].value, heap, depth + 1); order != 0) return order;
    return sign_of_difference(a.size(), b.size());
}

std::vector<int> numbers_of_version(std::string_view text) {
    const auto parts = split_words(text.substr(0, text.find_first_not_of("0123456789.")), ".");
    return transformed(parts, [](std::string_view part) { return parse_int(part).value_or(0); });
}

std::optional<std::size_t> position_in(const Items& items, const Value& index) {
    const auto size = static_cast<double>(items.size());
    if (!index.is(Value::Kind::integer) || index.number >= size || index.number < -size || !doubt_in(items).empty())
        return std::nullopt;
    return static_cast<std::size_t>(index.number < 0 ? index.number + size : index.number);
}

Value element_of(const Value& owner, const Value& index, Interpreter& python) {
    if (owner.is(Value::Kind::dict)) return call_method(owner, "__getitem__", {python, {}, {index}});
    const Items items = python.heap.visited(owner);
    const auto at = position_in(items, index);
    return at ? items[*at].value : python.unknown_result(unknown_from({owner, index}, "the index", python).cause());
}

Value slice_of(const Value& owner, const std::vector<Value>& bounds, Interpreter& python) {
    const Items items = owner.is_known_text() ? Items() : python.heap.visited(owner);
    const auto is_bound = [](const Value& bound) {
        return bound.is(Value::Kind::none) || bound.is(Value::Kind::integer);
    };
    if (!std::ranges::all_of(bounds, is_bound) || !bounds[2].is(Value::Kind::none) || !doubt_in(items).empty())
        return unknown_from({owner, bounds[0], bounds[1]}, "the slice", python);
    const auto size = static_cast<double>(owner.is_text() ? owner.text.size() : items.size());
    const auto offset = [&](const Value& bound, double otherwise) {
        const double given = bound.number < 0 ? bound.number + size : bound.number;
        return static_cast<std::size_t>(bound.is_number() ? std::clamp(given, 0.0, size) : otherwise);
    };
    const std::size_t begin = offset(bounds[0], 0);
    const std::size_t count = std::max(begin, offset(bounds[1], size)) - begin;
    if (owner.is_text()) return Value::of(owner.text.substr(begin, count));
    const auto kept = std::span(items).subspan(begin, count);
    return python.heap.make(owner.kind, {kept.begin(), kept.end()});
}

Value unknown_from(const std::vector<Value>& values, std::string_view what, const Interpreter& python) {
    for (const Value& value : values) {
        if (!value.is_known()) return Value::unknown(value.cause());
        if (!value.is_sequence()) continue;
        for (const Item& item : python.heap.items(value))
            if (!item.doubt.empty() || !item.value.is_known())
                return Value::unknown(item.doubt.empty() ? item.value.cause() : item.doubt);
    }
    return Value::unknown(python.here(what));
}

} // namespace cudagen::python
