#pragma once

#include "model/origin.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen {

class Text;

/// One value of the build model. No value means unknown, never "not set".
template <class T> struct Setting {
    std::optional<T> value;
    Origin origin;

    /// False also where the value is unknown.
    [[nodiscard]] bool is(const T& wanted) const { return value == wanted; }
    [[nodiscard]] bool is_not(const T& unwanted) const { return value && *value != unwanted; }
};

struct Entry {
    /// Holds unknown markers only in an open list.
    std::string text;
    Origin origin;
    /// False for an entry that is there only under a condition that is not known, or whose text is not known.
    bool certain = true;
};

/// "X is missing" needs a closed list; "X is wrong" needs a certain entry.
struct List {
    std::vector<Entry> entries;
    /// What might add further entries: a variable's name or a short phrase. Empty for a closed list.
    std::string open_because;
    /// The last place that set the list, or the place where it would be set.
    Origin origin;

    /// The entries of a `;` list.
    static List from(const Text& text);
    /// The arguments of a command line, split and unquoted as Windows programs do it.
    static List from_command_line(const Text& text);

    [[nodiscard]] bool is_open() const { return !open_because.empty(); }
    [[nodiscard]] std::vector<std::string_view> texts() const;
    /// An entry that is not known opens the list.
    void add(const Text& entry, bool certain = true);
    void append(const List& other);
    /// Keeps an earlier cause.
    void open(const std::string& cause);
};

} // namespace cudagen
