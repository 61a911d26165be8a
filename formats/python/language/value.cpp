#include "formats/python/language/value.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cudagen::python {

Value Value::of_number(double number, Kind kind) {
    if (constexpr double largest_exact = 1e15; !(std::abs(number) < largest_exact))
        return unknown("a very large number");
    const std::string digits = fmt::format("{}", number + 0.0);
    return {kind, {kind == Kind::real && !contains(digits, ".") ? digits + ".0" : digits, {}}, number};
}

std::optional<Value> Value::parse_number(const Text& digits) {
    const std::vector<std::string_view> parts = split(digits.str(), '.');
    const std::optional<int> whole = parse_int(replace_all(digits.str(), ".", ""));
    if (!whole || parts.size() > 2) return std::nullopt;
    Value value = parts.size() == 1
                      ? of_number(*whole)
                      : of_number(*whole / std::pow(10.0, static_cast<double>(parts[1].size())), Kind::real);
    if (value.str() == digits.str()) value.text = digits;
    return value;
}

std::string Value::cause() const { return is(Kind::imported) ? "the value of " + str() : unknown_cause(str()); }

Text Value::as_text() const {
    if (is(Kind::none)) return {"None", {}};
    if (is(Kind::unknown) || is_number() || is_text()) return text;
    return Text::unknown(is(Kind::imported) ? cause() : "an object as a string", {});
}

bool Value::is_same_as(const Value& other) const {
    return kind == other.kind && address == other.address && definition == other.definition && str() == other.str();
}

std::string doubt_in(const Items& items) {
    const auto found = std::ranges::find_if(items, [](const Item& item) { return !item.doubt.empty(); });
    return found == items.end() ? "" : found->doubt;
}

const Item* find_item(const Items& items, std::string_view key) {
    return first_where(items, [&](const Item& item) { return item.key.str() == key; });
}

} // namespace cudagen::python
