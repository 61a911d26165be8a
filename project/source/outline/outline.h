#pragma once

#include "project/source/outline/function.h"
#include "project/source/preprocessor/mention.h"
#include "support/source_file.h"

#include <array>

namespace cudagen::source {

/// A variable or a type's other name, outside any function or class.
struct Global {
    /// What `variable` points into.
    std::vector<Token> tokens;
    Variable variable;
};

/// What one file holds under one state of the macros that it uses. The files that it includes have their own.
struct Outline {
    /// Ties a name to an index into `functions` or `globals`.
    struct Key {
        const Word* name = nullptr;
        std::uint32_t index = 0;

        bool operator==(const Key&) const = default;
    };

    enum class Table : std::uint8_t { functions, globals, callers };
    static constexpr std::size_t table_count = 3;

    const SourceFile* file = nullptr;
    /// Dense, for tables. It depends on the order of reading, so it must never decide an order.
    std::uint32_t id = 0;
    /// False if the file passed a limit, and so has no functions or globals here.
    bool complete = true;
    std::vector<Function> functions;
    std::vector<Global> globals;
    /// By offset.
    std::vector<Gap> gaps;
    /// The certain functions that a rule may start from: those with a body, a device lambda or a call that needs an
    /// architecture, and device functions that are only declared.
    std::vector<std::uint32_t> notable;
    /// The functions that call the runtime or a toolkit library.
    std::vector<std::uint32_t> toolkit_callers;

    /// `includes` are the offsets of the file's `#include` lines.
    static Outline read(const SourceFile& file, Tokens tokens, const std::vector<std::uint32_t>& includes);

    /// Sorted by name.
    [[nodiscard]] std::span<const Key> keys(Table table) const { return keys_[static_cast<std::size_t>(table)]; }
    [[nodiscard]] std::span<const Key> find(Table table, const Word* name) const;
    /// Whether code that another configuration compiles between the offsets may hold `part`, ignoring case.
    /// With `counts`, only in a name that it accepts.
    [[nodiscard]] bool gap_mentions(std::uint32_t begin, std::uint32_t end, std::string_view part,
                                    bool (*counts)(std::string_view name) = nullptr) const;

private:
    void make_indices();

    std::array<std::vector<Key>, table_count> keys_;
};

} // namespace cudagen::source
