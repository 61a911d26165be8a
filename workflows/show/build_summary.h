#pragma once

#include "model/model.h"
#include "support/text/json.h"

#include <string>
#include <vector>

/// The values that `show` gives, named and ordered once for both its text and its JSON.
namespace cudagen::show {

struct ShownValue {
    std::string text;
    Origin origin;
};

struct Field {
    /// The JSON member's name.
    std::string name;
    /// For JSON: a single value, which is null if it is not known, or an array.
    Json value;
    /// The single value, or a list's certain entries, as text.
    std::vector<ShownValue> shown;
    bool is_list = false;
    /// Why a list may have more entries; empty if it is complete.
    std::string open_because;
    /// False for a value that tells a reader nothing, and so is left out of the text.
    bool is_noteworthy = true;
};

struct ValuesOfOrigin {
    /// "CMakeLists.txt:12", or words such as "default".
    std::string origin;
    std::vector<std::string> values;
};

/// Paths are given as seen from `folder`.
std::vector<Field> fields_of(const Configuration& configuration);
std::vector<Field> fields_of(const Target& target, const Configuration& configuration, std::string_view folder);
std::vector<Field> fields_of(const Source& source, const Configuration& configuration, std::string_view folder);

std::string_view name_of(TargetKind kind);
std::string_view name_of(Compiler compiler);
/// A path as seen from `folder`, with symbolic roots and unknown parts written as `$(NAME)`.
std::string shown_path(std::string_view path, std::string_view folder);
/// The field's values, with neighbours that have one origin together.
std::vector<ValuesOfOrigin> by_origin(const Field& field, const Configuration& configuration, std::string_view folder);
/// nvcc_command() with its paths shown as by shown_path(), less the include folder that nvcc adds by itself.
std::vector<std::string> shown_command(const Source& source, std::string_view folder);

} // namespace cudagen::show
