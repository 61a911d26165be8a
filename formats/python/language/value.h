#pragma once

#include "model/text.h"

#include <optional>

namespace cudagen::python {

struct Frame;
struct Node;

/// What an expression gives.
struct Value {
    enum class Kind : std::uint8_t {
        none,
        unknown,
        boolean,
        integer,
        real,
        string,
        path,
        /// A string that compares by its numbers.
        version,
        list,
        tuple,
        set,
        dict,
        /// Its items are attributes. For an extension, `text` names the function that made it.
        object,
        function,
        /// A module, or something in one; `text` is its dotted name.
        imported,
    };

    Kind kind = Kind::none;
    /// For a number, its digits, so that a flag made from it points at them. For an unknown value, a marker.
    Text text;
    double number = 0;
    /// Where the Heap keeps the items.
    std::size_t address = 0;
    const Node* definition = nullptr;
    const Frame* closure = nullptr;

    static Value unknown(std::string_view cause) { return {Kind::unknown, Text::unknown(cause, {})}; }
    static Value of(bool holds) { return {Kind::boolean, {holds ? "True" : "False", {}}, holds ? 1.0 : 0.0}; }
    static Value of(Text chars) { return {Kind::string, std::move(chars)}; }
    static Value of_string(std::string_view chars, const Origin& origin = {}) { return of(Text(chars, origin)); }
    static Value of_number(double number, Kind kind = Kind::integer);
    /// Nothing for a text that is no decimal number.
    static std::optional<Value> parse_number(const Text& digits);

    [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
    [[nodiscard]] bool is_number() const { return kind >= Kind::boolean && kind <= Kind::real; }
    [[nodiscard]] bool is_text() const { return kind >= Kind::string && kind <= Kind::version; }
    [[nodiscard]] bool is_sequence() const { return kind >= Kind::list && kind <= Kind::set; }
    [[nodiscard]] bool has_keys() const { return is(Kind::dict) || is(Kind::object); }
    /// Says nothing of a collection's items.
    [[nodiscard]] bool is_known() const { return !is(Kind::imported) && text.known(); }
    [[nodiscard]] bool is_known_text() const { return is_text() && text.known(); }
    [[nodiscard]] const std::string& str() const { return text.str(); }

    /// Why it is not known; empty if it is.
    [[nodiscard]] std::string cause() const;
    /// What str() makes of it.
    [[nodiscard]] Text as_text() const;
    /// Equal, or for collections the very same one.
    [[nodiscard]] bool is_same_as(const Value& other) const;
};

/// A member of a collection, or a variable.
struct Item {
    Value value;
    /// Why it may not be there; empty if it is. With an unknown value, it stands for any number of items.
    std::string doubt;
    Value key;

    static Item any_number(const std::string& cause) { return {Value::unknown(cause), cause, Value::unknown(cause)}; }
};

using Items = std::vector<Item>;

/// The doubt of the first item that has one; empty if all are there.
std::string doubt_in(const Items& items);
/// Null if there is none.
const Item* find_item(const Items& items, std::string_view key);

} // namespace cudagen::python
