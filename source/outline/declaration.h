#pragma once

#include "source/tokens/token.h"

#include <vector>

namespace cudagen::source {

/// A parameter, a variable or a typedef. It points into the tokens that it was read from.
struct Variable {
    const Token* name = nullptr;
    /// The word that says most about its type: `char` for `const unsigned char*`, `vector` for `std::vector<int>`.
    const Word* type = nullptr;
    Tokens template_arguments;
    int pointer_depth = 0;
    /// One for each pair of square brackets. An array parameter is a pointer, and lacks the first.
    std::vector<Tokens> extents;
    /// What follows `=`, or stands in the brackets of `x(…)` or `x{…}`.
    Tokens initializer;
    bool constructed = false;
    bool is_parameter = false;
    bool is_reference = false;
    /// The variable itself, not what it points to.
    bool is_const = false;
    bool is_static = false;
    bool is_alias = false;
    /// `__device__`, `__constant__`, `__shared__` or `__managed__`.
    bool on_device = false;
    bool is_managed = false;
    bool is_shared = false;
    /// In a function, the tokens that name it after its declaration.
    std::vector<const Token*> uses;

    [[nodiscard]] bool is_array() const { return !extents.empty(); }
    /// Neither a pointer nor an array.
    [[nodiscard]] bool is_value() const { return pointer_depth == 0 && extents.empty(); }
    [[nodiscard]] bool is_pointer() const { return pointer_depth > 0 && extents.empty(); }
};

/// The variables that a statement, without its semicolon, declares; none if it is anything else.
std::vector<Variable> read_declaration(Tokens statement);
/// An unnamed or unreadable parameter has a null name.
Variable read_parameter(Tokens parameter);

} // namespace cudagen::source
