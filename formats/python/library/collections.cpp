#include "support/collections.h"
#include "formats/python/language/operators.h"
#include "formats/python/library/library.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::python {
namespace {

/// Nothing unless it is certain which item is the first with that value.
std::optional<std::size_t> position_of(const Value& list, const Value& wanted, Interpreter& python) {
    const Items& items = python.heap.items(list);
    for (std::size_t at = 0; at < items.size() && items[at].doubt.empty(); ++at) {
        const Value is_equal = operate("==", items[at].value, wanted, python);
        if (!is_equal.is_known()) break;
        if (is_equal.number != 0) return at;
    }
    return std::nullopt;
}

/// Where it is not known which item goes, each may.
Value take_out(const Value& list, std::optional<std::size_t> position, Interpreter& python) {
    Items& items = python.heap.change(list);
    python.budget.spend(items.size());
    Value taken = position ? items[*position].value : Value::unknown(python.here("the removal"));
    if (position) items.erase(items.begin() + static_cast<std::ptrdiff_t>(*position));
    else
        for (Item& item : items)
            item.doubt = taken.cause();
    return taken;
}

void update_dict(const Value& dict, const Call& call) {
    Heap& heap = call.python.heap;
    const Value source = call.argument(0);
    Items added = source.is(Value::Kind::dict) ? heap.items(source) : Items();
    if (!source.is(Value::Kind::dict) && !source.is(Value::Kind::none))
        for (const Item& pair : heap.visited(source)) {
            Items parts = heap.visited(pair.value);
            added.push_back(parts.size() == 2
                                ? Item{parts[1].value, pair.doubt, parts[0].value}
                                : Item::any_number(unknown_from({source}, "the update", call.python).cause()));
        }
    append_all(added, call.keywords);
    for (const Item& item : added)
        heap.add(dict, item);
}

std::optional<Value> look_up_key(const Value& dict, std::string_view name, const Call& call) {
    Interpreter& python = call.python;
    const Value key = call.argument(0, "key");
    if (!key.is_known()) return std::nullopt;
    const bool is_environment = dict.is_same_as(python.environment);
    if (is_environment) note_reading(python, key);
    if (const Item* found = find_item(python.heap.items(dict), key.str())) {
        const Item item = *found;
        if (name == "pop")
            std::erase_if(python.heap.change(dict), [&](const Item& other) { return other.key.str() == key.str(); });
        return item.doubt.empty() || name == "__getitem__" ? item.value : Value::unknown(item.doubt);
    }
    for (const Item& item : python.heap.items(dict))
        if (!item.key.is_known()) return python.unknown_result(item.doubt);
    if (name == "__getitem__" && python.is_trying()) python.raise();
    // Whoever builds the project has to set it.
    if (name == "__getitem__") return is_environment ? std::optional(Value::unknown(key.str())) : std::nullopt;
    Value fallback = call.argument(1, "default");
    if (name == "setdefault") python.heap.add(dict, {fallback, {}, key});
    return fallback;
}

} // namespace

std::optional<Value> call_list_method(const Value& list, std::string_view name, const Call& call) {
    Interpreter& python = call.python;
    Heap& heap = python.heap;
    const Value first = call.argument(0);
    if (name == "copy") return heap.make(list.kind, heap.visited(list));
    if (name == "remove" || name == "discard") {
        const Value is_there = operate("in", first, list, python);
        if (!is_there.is_known() || is_there.number != 0) take_out(list, position_of(list, first, python), python);
        return Value();
    }
    if (name == "pop")
        return take_out(list, position_in(heap.items(list), call.arguments.empty() ? Value::of_number(-1) : first),
                        python);
    if (name == "index") {
        const auto position = position_of(list, first, python);
        return position ? std::optional(Value::of_number(static_cast<double>(*position))) : std::nullopt;
    }
    if (name == "append" || name == "add") {
        heap.add(list, {first});
    } else if (name == "extend" || name == "update") {
        for (const Item& item : heap.visited(first))
            heap.add(list, item);
    } else if (name == "insert") {
        const std::size_t position =
            position_in(heap.items(list), first).value_or(first.str() == "0" ? 0 : heap.items(list).size());
        heap.add(list, {call.argument(1)});
        Items& items = heap.change(list);
        std::rotate(items.begin() + static_cast<std::ptrdiff_t>(position), items.end() - 1, items.end());
    } else if (is_one_of(name, {"sort", "reverse", "clear"})) {
        const std::optional<Value> ordered =
            call_builtin(name == "sort" ? "sorted" : "reversed", {python, call.origin, {list}, call.keywords});
        Items items = ordered && name != "clear" ? heap.items(*ordered) : Items();
        heap.change(list) = std::move(items);
    } else {
        if (name.ends_with("_update")) take_out(list, std::nullopt, python);
        return std::nullopt;
    }
    return Value();
}

std::optional<Value> call_dict_method(const Value& dict, std::string_view name, const Call& call) {
    Heap& heap = call.python.heap;
    if (is_one_of(name, {"get", "setdefault", "pop", "__getitem__"})) return look_up_key(dict, name, call);
    if (name == "copy") return heap.make(dict.kind, heap.items(dict));
    if (name == "update") update_dict(dict, call);
    if (name == "clear") heap.change(dict).clear();
    if (name == "update" || name == "clear") return Value();
    if (!is_one_of(name, {"keys", "values", "items"})) return std::nullopt;
    Items items = heap.items(dict);
    for (Item& item : items)
        if (name != "values")
            item.value = name == "keys" ? item.key : heap.make_list({item.key, item.value}, Value::Kind::tuple);
    return heap.make(Value::Kind::list, items);
}

} // namespace cudagen::python
