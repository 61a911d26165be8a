#include "support/text/strings.h"
#include "formats/python/library/library.h"

#include <algorithm>

namespace cudagen::python {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view white_space = " \t\r\n";

Value split_string(const Text& text, const std::string& separator, const Value& most_splits, Interpreter& python) {
    const std::string& chars = text.str();
    const bool at_spaces = separator.empty();
    std::vector<Value> parts;
    for (std::size_t at = 0; at != nowhere;) {
        if (at_spaces) at = chars.find_first_not_of(white_space, at);
        if (at == nowhere) break;
        python.budget.spend(4);
        std::size_t end = at_spaces ? chars.find_first_of(white_space, at) : chars.find(separator, at);
        if (most_splits.is_number() && static_cast<double>(parts.size()) == most_splits.number) end = nowhere;
        parts.push_back(Value::of(text.substr(at, end - at)));
        at = end == nowhere ? end : end + separator.size();
    }
    return python.heap.make_list(parts);
}

Text stripped(const Text& text, std::string_view name, std::string_view removed) {
    const std::size_t begin = name == "rstrip" ? 0 : std::min(text.str().find_first_not_of(removed), text.size());
    const std::size_t end = name == "lstrip" ? text.size() : text.str().find_last_not_of(removed) + 1;
    return text.substr(begin, std::max(begin, end) - begin);
}

Value joined(const Text& separator, const Value& parts, Interpreter& python) {
    const Items items = python.heap.visited(parts);
    if (const std::string doubt = doubt_in(items); !doubt.empty()) return Value::of(Text::unknown(doubt, {}));
    Text all;
    for (const Item& item : items) {
        if (&item != items.data()) all += separator;
        all += item.value.as_text();
    }
    return Value::of(all);
}

std::optional<Value> has_end(const Text& text, bool is_start, const Value& ends, const Heap& heap) {
    for (const Item& end : ends.is(Value::Kind::tuple) ? heap.items(ends) : Items{{ends}}) {
        if (!end.value.is_known_text() || !end.doubt.empty()) return std::nullopt;
        if (is_start ? text.str().starts_with(end.value.str()) : text.str().ends_with(end.value.str()))
            return Value::of(true);
    }
    return text.known() ? std::optional(Value::of(false)) : std::nullopt;
}

std::optional<Value> format_fields(const Text& pattern, const Call& call) {
    const std::string& chars = pattern.str();
    Text all;
    std::size_t at = 0;
    std::size_t position = 0;
    for (std::size_t open = 0; (open = chars.find_first_of("{}", at)) != nowhere;) {
        const bool is_doubled = chars[open + 1] == chars[open];
        const std::size_t close = is_doubled ? open + 1 : chars.find('}', open + 1);
        if (close == nowhere) return std::nullopt;
        all += pattern.substr(at, open - at + (is_doubled ? 1 : 0));
        at = close + 1;
        if (is_doubled) continue;
        const std::string field = chars.substr(open + 1, close - open - 1);
        const std::string name = field.substr(0, field.find_first_of(":!"));
        const std::size_t index = name.empty() ? position++ : static_cast<std::size_t>(parse_int(name).value_or(-1));
        if (index >= call.arguments.size() && find_item(call.keywords, name) == nullptr) return std::nullopt;
        all += formatted(call.argument(index, name), field.substr(name.size()));
    }
    return Value::of(all += pattern.substr(at));
}

/// The methods whose arguments are plain strings.
std::optional<Value> edited(const Text& text, std::string_view name, const Call& call) {
    const std::string& chars = text.str();
    const Value first = call.argument(0, "sep");
    if (!first.is_known()) return std::nullopt;
    if (name == "split") return split_string(text, first.str(), call.argument(1, "maxsplit"), call.python);
    if (is_one_of(name, {"strip", "lstrip", "rstrip"}))
        return Value::of(stripped(text, name, first.is_text() ? first.str() : white_space));
    if (name == "replace" && call.arguments.size() == 2 && !first.text.empty()) {
        const Value parts = split_string(text, first.str(), {}, call.python);
        return joined(call.arguments[1].as_text(), parts, call.python);
    }
    if (name == "removeprefix") return Value::of(text.substr(chars.starts_with(first.str()) ? first.text.size() : 0));
    if (name == "removesuffix")
        return Value::of(text.substr(0, text.size() - (chars.ends_with(first.str()) ? first.text.size() : 0)));
    if (name == "find" && call.arguments.size() == 1)
        return Value::of_number(contains(chars, first.str()) ? static_cast<double>(chars.find(first.str())) : -1);
    return std::nullopt;
}

} // namespace

Text formatted(const Value& value, std::string_view format) {
    const bool is_plain =
        is_one_of(format, {"", ":", ":s", "!s"}) || (format == ":d" && value.is(Value::Kind::integer));
    return is_plain || !value.is_known() ? value.as_text() : Text::unknown("the format of a number or string", {});
}

std::optional<Value> interpolate(const Text& pattern, const Value& values, const Interpreter& python) {
    const Items items = values.is(Value::Kind::tuple) ? python.heap.items(values) : Items{{values}};
    Text all;
    std::size_t at = 0;
    auto item = items.begin();
    for (std::size_t sign = 0; (sign = pattern.str().find('%', at)) != nowhere; at = sign + 2) {
        const char letter = pattern.str()[sign + 1];
        all += pattern.substr(at, sign - at + (letter == '%' ? 1 : 0));
        if (letter == '%') continue;
        if (item == items.end() || !item->doubt.empty() || (letter != 's' && letter != 'd')) return std::nullopt;
        all += formatted((item++)->value, letter == 'd' ? ":d" : "");
    }
    return Value::of(all += pattern.substr(at));
}

std::optional<Value> call_string_method(const Text& text, std::string_view name, const Call& call) {
    const std::string& chars = text.str();
    if (name == "join") return joined(text, call.argument(0), call.python);
    if (name == "startswith" || name == "endswith")
        return has_end(text, name == "startswith", call.argument(0), call.python.heap);
    if (name == "decode" || name == "encode") return Value::of(text);
    if (!text.known() || !call.open_because.empty()) return std::nullopt;
    if (name == "format") return format_fields(text, call);
    if (name == "splitlines") return split_string(stripped(text, "rstrip", "\n"), "\n", {}, call.python);
    if (name == "isdigit") return Value::of(!chars.empty() && std::ranges::all_of(chars, is_digit));
    if (name != "lower" && name != "upper") return edited(text, name, call);
    const std::string changed = name == "lower" ? to_lower(chars) : to_upper(chars);
    return Value::of(changed == chars ? text : Text(changed, text.origin()));
}

} // namespace cudagen::python
