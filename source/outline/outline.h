#pragma once

#include "source/analyses.h"
#include "source/outline/function.h"
#include "source/outline/toolkit_names.h"
#include "source/preprocessor/preprocessed.h"
#include "support/text/source_file.h"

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

    /// `values` holds the names that are stored or passed on, as a pointer to a function is. Its indices are all 0.
    enum class Table : std::uint8_t { functions, globals, callers, values };
    static constexpr std::size_t table_count = 4;

    const SourceFile* file = nullptr;
    /// Dense, for tables. It depends on the order of reading, so it must never decide an order.
    std::uint32_t id = 0;
    /// False if the file passed a limit, and so has no functions or globals here.
    bool complete = true;
    /// Why some of its code may be missed, to follow its name in a sentence; otherwise empty.
    std::string problem;
    /// It has an `#include` in a namespace, a class or a function.
    bool includes_within_braces = false;
    /// Those that are certainly compiled. The rest of the outline is as if they were blanks.
    std::vector<Span> typographic_characters;
    /// The offset of the line after the `#include` lines that the file opens with, outside any `#if` but its guard.
    std::uint32_t after_includes = 0;
    std::vector<Function> functions;
    std::vector<Global> globals;
    ToolkitNames toolkit_names;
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
    /// Whether the offset lies in a branch of an `#if` that is not taken.
    [[nodiscard]] bool is_skipped(std::size_t offset) const;
    /// Whether code that another configuration compiles between the offsets may hold `part`, ignoring case.
    /// With `counts`, only in a name that it accepts.
    [[nodiscard]] bool gap_mentions(std::uint32_t begin, std::uint32_t end, std::string_view part,
                                    bool (*counts)(std::string_view name) = nullptr) const;

    /// The result of `analyse(*this)`, which is worked out once. Thread-safe.
    template <auto analyse> [[nodiscard]] const auto& analysis() const { return analyses_->of<analyse>(*this); }

private:
    void make_indices(Tokens tokens);

    std::array<std::vector<Key>, table_count> keys_;
    std::unique_ptr<Analyses> analyses_ = std::make_unique<Analyses>();
};

} // namespace cudagen::source
