#pragma once

#include "linter/rewrites/rewrite.h"
#include "support/collections.h"

#include <set>

namespace cudagen::rewrites {

/// A function of the runtime that takes a reference, and the helper that takes the same arguments.
struct BindingFunction {
    std::string_view name;
    std::string_view successor;
    /// The positions of the reference and of the format among the arguments.
    std::size_t reference = 0;
    std::size_t format = 0;
};
/// Also finds it by its successor. Null for any other name.
const BindingFunction* find_binding_function(std::string_view name);
/// The reference as the call at `name` is given it; empty if that is no such function.
Tokens reference_argument(const WrittenCode& code, const Token* name);

/// A place that names the type of a reference: `texture<…>`, `surface<…>`, or another name for one.
struct TypeUse {
    const Outline* outline = nullptr;
    /// `static`, `typedef` and the like before it.
    Tokens specifiers;
    Tokens type;
    /// The variables that it declares outside any function, each with its initializer.
    std::vector<Tokens> variables;

    [[nodiscard]] bool has(std::string_view specifier) const { return has_item(specifiers, specifier, &Token::text); }
};

/// The tokens of a name that a macro may paste together, such as `name##Tex`.
Tokens pasted_name_from(const Token* first);
Tokens pasted_name_up_to(const Token* last);

/// The texture and surface references of some files. Those that are objects already count too.
class References {
public:
    explicit References(std::vector<const Outline*> files);

    [[nodiscard]] const std::vector<TypeUse>& type_uses() const { return type_uses_; }
    [[nodiscard]] const std::set<std::string_view>& names() const { return names_; }
    /// Whether the expression, a name or a call, is a reference or a pointer to one.
    [[nodiscard]] bool is_reference(const WrittenCode& code, Tokens expression, int depth = 0) const;

private:
    [[nodiscard]] Tokens type_at(const WrittenCode& code, const Token* token) const;
    void read_type_use(const Outline& outline, Tokens type);
    void read_other_names(const WrittenCode& code);
    [[nodiscard]] bool is_given_reference(const WrittenCode& code, const Routine& routine, std::size_t parameter,
                                          int depth) const;

    std::vector<const Outline*> files_;
    std::vector<TypeUse> type_uses_;
    std::set<std::string_view> aliases_;
    /// Of variables, and of functions that return one.
    std::set<std::string_view> names_;
};

} // namespace cudagen::rewrites
