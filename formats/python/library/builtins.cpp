#include "formats/python/language/operators.h"
#include "formats/python/library/library.h"
#include "support/text/strings.h"

#include <algorithm>
#include <cmath>

namespace cudagen::python {
namespace {

std::optional<Value> converted(std::string_view name, const Value& value, const Call& call) {
    Heap& heap = call.python.heap;
    if (name == "str") return Value::of(value.as_text());
    if (name == "bool") return as_boolean(value, heap);
    if (name == "int" || name == "float") {
        const std::optional<Value> number = value.is_number() ? value : Value::parse_number(value.text.trimmed());
        if (!number) return std::nullopt;
        if (name == "float") return Value::of_number(number->number, Value::Kind::real);
        return number->is(Value::Kind::integer) ? number : Value::of_number(std::trunc(number->number));
    }
    for (const auto& [word, kind] : {std::pair{"list", Value::Kind::list},
                                     {"tuple", Value::Kind::tuple},
                                     {"set", Value::Kind::set},
                                     {"frozenset", Value::Kind::set}})
        if (name == word) return heap.make(kind, call.arguments.empty() ? Items() : heap.visited(value));
    if (name != "dict" && name != "collections.OrderedDict") return std::nullopt;
    Value made = heap.make(Value::Kind::dict);
    call_method(made, "update", call);
    return made;
}

/// Nothing if their order is not known.
std::optional<Items> in_order(Items items, const Call& call) {
    Interpreter& python = call.python;
    const Value key = call.keyword("key");
    const Value is_reversed = as_boolean(call.keyword("reverse"), python.heap);
    for (Item& item : items)
        item.key = key.is(Value::Kind::none) ? item.value : python.call_value(key, {python, call.origin, {item.value}});
    bool is_known = is_reversed.is_known();
    python.budget.spend(16 * items.size());
    std::ranges::stable_sort(items, [&](const Item& a, const Item& b) {
        const std::optional<int> order = order_of(a.key, b.key, python.heap);
        is_known = is_known && order;
        return is_known && (is_reversed.number != 0 ? *order > 0 : *order < 0);
    });
    return is_known ? std::optional(items) : std::nullopt;
}

std::optional<Value> ordered(std::string_view name, const Call& call) {
    Heap& heap = call.python.heap;
    Items items = heap.visited(call.arguments.size() > 1 ? heap.make_list(call.arguments) : call.argument(0));
    if (name == "reversed") return heap.make(Value::Kind::list, {items.rbegin(), items.rend()});
    const std::optional<Items> sorted = in_order(items, call);
    if (name == "sorted") {
        for (Item& item : items)
            item.doubt = std::max(item.doubt, item.value.cause());
        return heap.make(Value::Kind::list, sorted.value_or(items));
    }
    if (!sorted || items.empty() || !doubt_in(items).empty()) return std::nullopt;
    return (name == "min" ? sorted->front() : sorted->back()).value;
}

std::optional<Value> range(const Call& call) {
    if (!std::ranges::all_of(call.arguments, &Value::is_number) || call.arguments.empty()) return std::nullopt;
    const bool has_start = call.arguments.size() > 1;
    const double start = has_start ? call.arguments[0].number : 0;
    const double step = call.arguments.size() > 2 ? call.arguments[2].number : 1;
    const double count = step == 0 ? 0 : std::ceil((call.arguments[has_start ? 1 : 0].number - start) / step);
    if (constexpr double longest = 5000; count > longest) return std::nullopt;
    Value all = call.python.heap.make(Value::Kind::list);
    for (int round = 0; round < count; ++round)
        call.python.heap.add(all, {Value::of_number(start + (round * step))});
    return all;
}

std::optional<Value> zipped(std::string_view name, const Call& call) {
    Heap& heap = call.python.heap;
    std::vector<std::vector<Value>> rows(1);
    for (const Value& source : name == "enumerate" ? std::vector{call.argument(0)} : call.arguments) {
        const Items items = heap.visited(source);
        if (!doubt_in(items).empty()) return std::nullopt;
        const bool pairs_all = name == "itertools.product" || (!rows.empty() && rows.front().empty());
        const std::size_t count = pairs_all ? rows.size() * items.size() : std::min(rows.size(), items.size());
        call.python.budget.spend(4 * count * call.arguments.size());
        std::vector<std::vector<Value>> longer;
        longer.reserve(count);
        for (std::size_t at = 0; at < count; ++at)
            longer.emplace_back(rows[pairs_all ? at / items.size() : at]).push_back(items[at % items.size()].value);
        rows = std::move(longer);
    }
    Value all = heap.make(Value::Kind::list);
    double number = call.argument(1, "start").number;
    for (std::vector<Value>& row : rows) {
        if (name == "enumerate") row.insert(row.begin(), Value::of_number(number++));
        heap.add(all, {heap.make_list(row, Value::Kind::tuple)});
    }
    return all;
}

Value mapped(bool filters, const Call& call) {
    Interpreter& python = call.python;
    const Value function = call.argument(0);
    Items results;
    for (const Item& item : python.heap.visited(call.argument(1))) {
        const Value result = function.is(Value::Kind::none)
                                 ? item.value
                                 : python.call_value(function, {python, call.origin, {item.value}});
        const Value keeps = filters ? as_boolean(result, python.heap) : Value::of(true);
        if (!keeps.is_known() || keeps.number != 0)
            results.push_back({filters ? item.value : result, std::max(item.doubt, keeps.cause())});
    }
    return python.heap.make(Value::Kind::list, results);
}

/// `any` looks for a true item, and `all` for a false one.
Value searched(bool wanted, const Call& call) {
    std::string doubt;
    for (const Item& item : call.python.heap.visited(call.argument(0))) {
        const Value holds = as_boolean(item.value, call.python.heap);
        if (holds.is_known() && (holds.number != 0) != wanted) continue;
        if (holds.is_known() && item.doubt.empty()) return Value::of(wanted);
        doubt = std::max(item.doubt, holds.cause());
    }
    return doubt.empty() ? Value::of(!wanted) : Value::unknown(doubt);
}

std::optional<Value> is_instance(const Value& value, const Value& type) {
    for (const auto& [word, kind] : {std::pair{"list", Value::Kind::list},
                                     {"tuple", Value::Kind::tuple},
                                     {"dict", Value::Kind::dict},
                                     {"str", Value::Kind::string}})
        if (type.str() == word && value.is_known() && !value.is(Value::Kind::version)) return Value::of(value.is(kind));
    return std::nullopt;
}

} // namespace

std::optional<Value> call_builtin(std::string_view name, const Call& call) {
    if (name == "print" || name == "warnings.warn") return Value();
    if (!call.open_because.empty()) return std::nullopt;
    const Value first = call.argument(0);
    if (is_one_of(name, {"sorted", "reversed", "min", "max"})) return ordered(name, call);
    if (is_one_of(name, {"zip", "enumerate", "itertools.product"})) return zipped(name, call);
    if (name == "range") return range(call);
    if (name == "any" || name == "all") return searched(name == "any", call);
    if (name == "isinstance") return is_instance(first, call.argument(1));
    if ((name == "map" || name == "filter") && call.arguments.size() == 2) return mapped(name == "filter", call);
    if (name == "copy.copy" || name == "copy.deepcopy")
        return first.is_text() ? first : call_method(first, "copy", call);
    if (name == "len") {
        const Items items = call.python.heap.visited(first);
        return doubt_in(items).empty() ? std::optional(Value::of_number(static_cast<double>(items.size())))
                                       : std::nullopt;
    }
    if (is_one_of(name, {"packaging.version.parse", "packaging.version.Version", "pkg_resources.parse_version",
                         "distutils.version.LooseVersion", "distutils.version.StrictVersion",
                         "pkg_resources.packaging.version.parse", "torch.torch_version.TorchVersion"}))
        return Value{Value::Kind::version, first.as_text()};
    return converted(name, first, call);
}

} // namespace cudagen::python
