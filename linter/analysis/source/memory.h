#pragma once

#include "linter/analysis/source/scope.h"

namespace cudagen::source {

/// A product of a number and of values that are not known, so that `n * sizeof(float)` compares with `bytes`.
struct Size {
    std::int64_t factor = 1;
    /// Sorted. Two are equal only if they stand for the same value.
    std::vector<std::string> unknowns;
    /// A `sizeof` went into it.
    bool counts_bytes = false;

    [[nodiscard]] bool is(std::int64_t number) const { return unknowns.empty() && factor == number; }
    [[nodiscard]] bool equals(const Size& other) const { return factor == other.factor && unknowns == other.unknowns; }
    [[nodiscard]] Size times(const Size& other) const;
};

Size size_of_expression(const Scope& scope, Tokens expression);
/// What stands after `sizeof`, without parentheses; empty for any other expression.
Tokens sizeof_operand(Tokens expression);

/// What a pointer expression points into.
struct Memory {
    enum class Kind { unknown, device, managed, pinned, heap, automatic };

    Kind kind = Kind::unknown;
    /// The pointer, array or vector that the expression names; null for the address of a single variable.
    const Variable* variable = nullptr;
    /// False where the expression adds an offset.
    bool from_start = true;
    /// Of what the variable's type points to.
    const Word* element_type = nullptr;
    /// Of the allocation.
    std::optional<Size> bytes;
    /// The size as a runtime function that allocated it was given it.
    Tokens size_argument;
    /// The allocating call, or the declaration.
    const Token* origin = nullptr;

    [[nodiscard]] bool is_pageable() const { return kind == Kind::heap || kind == Kind::automatic; }
};

Memory memory_of(const Scope& scope, Tokens pointer);
/// The size of one element; an unknown for a type whose size is not known.
Size element_size(const Scope& scope, const Word* type);

/// What a runtime function allocates; `unknown` for any other.
Memory::Kind kind_allocated_by(const Call& call);
/// The `p` of `(void**)&p`; null for anything else.
const Token* address_operand(Tokens expression);

/// A use of the form `p[i]`, `*p` or `p->m` that is evaluated, and whose address is not what is wanted.
struct Access {
    /// Empty for the other two forms.
    Tokens index;
    bool reads = true;
    bool writes = false;
    /// A member or a further index follows, so it may be an array that decays to a pointer.
    bool of_part = false;
};
std::optional<Access> access_at(const Token* use);

} // namespace cudagen::source
