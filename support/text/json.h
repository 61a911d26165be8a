#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen {

/// A JSON value whose objects keep their order. It confines nlohmann-json, which is slow to compile, to one file.
class Json {
public:
    enum class Kind { null, boolean, integer, real, string, array, object };

    Json();
    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(const Json& other);
    Json& operator=(Json&& other) noexcept;
    ~Json();

    // Implicit, so that `object.set("line", 4)` reads as it should.
    Json(bool value);
    Json(std::int64_t value);
    template <std::integral Number> Json(Number value) : Json(static_cast<std::int64_t>(value)) {}
    Json(double value);
    Json(std::string_view value);
    Json(const std::string& value);
    Json(const char* value);
    Json(const std::vector<std::string>& values);
    template <class T> Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

    static Json array();
    static Json object();
    /// Throws an Error that gives the line and the cause.
    static Json parse(std::string_view text);

    /// Adds or replaces a member.
    Json& set(std::string_view key, Json value);
    Json& push(Json value);

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }
    /// These four give false, zero or empty for a value of another kind.
    [[nodiscard]] bool boolean() const { return kind_ == Kind::boolean && integer_ != 0; }
    [[nodiscard]] std::int64_t integer() const { return kind_ == Kind::integer ? integer_ : 0; }
    [[nodiscard]] double real() const { return kind_ == Kind::real ? real_ : static_cast<double>(integer()); }
    [[nodiscard]] const std::string& string() const { return string_; }
    /// An array's elements, or an object's values in the order of keys().
    [[nodiscard]] const std::vector<Json>& items() const { return items_; }
    [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
    /// Null for a member that is absent.
    const Json& operator[](std::string_view key) const;

    /// Indented, with a final line feed. Invalid UTF-8 is replaced and control characters are escaped.
    [[nodiscard]] std::string dump() const;

private:
    Kind kind_ = Kind::null;
    std::int64_t integer_ = 0;
    double real_ = 0;
    std::string string_;
    std::vector<std::string> keys_;
    std::vector<Json> items_;
};

/// Null for an empty text.
inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

template <class Items, class Convert> Json json_array(const Items& items, Convert convert) {
    Json array = Json::array();
    for (const auto& item : items)
        array.push(std::invoke(convert, item));
    return array;
}

} // namespace cudagen
