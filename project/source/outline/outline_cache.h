#pragma once

#include "project/source/outline/outline_store.h"
#include "project/source/preprocessor/preprocessor.h"

#include <mutex>

namespace cudagen::source {

/// Outlines a file once for all the inclusions that take the same branches, and agree on every macro that its
/// code names. Thread-safe.
class OutlineCache {
    struct Variants;

public:
    /// One thread's way to the variants of each file, by ScannedFile::id, without the shared map's lock.
    using Shortcuts = std::vector<Variants*>;

    explicit OutlineCache(OutlineStore& store) : store_(store) {}

    /// `macros` holds the history of the unit that made the inclusion.
    const Outline* outline_of(const ActiveParts& inclusion, const MacroTable& macros, Shortcuts& shortcuts);

private:
    /// A name that was looked up while one piece of code was expanded.
    struct Lookup {
        const Word* name = nullptr;
        const Macro* macro = nullptr;
        /// An index into ActiveParts::code.
        std::uint32_t code = 0;
        bool exact = true;
    };
    struct Variant {
        std::vector<ActiveCode> code;
        std::vector<Lookup> lookups;
        const Outline* outline = nullptr;
        /// Few names are ever macros. Those that were at a late_macro_count() of `late_macros` come first.
        std::size_t macro_lookups = 0;
        std::optional<std::size_t> late_macros;

        [[nodiscard]] bool fits(const ActiveParts& inclusion, const MacroTable& macros, const Words& words);
    };
    struct Variants {
        std::mutex mutex;
        std::vector<Variant> made;
    };

    Variant make_variant(const ActiveParts& inclusion, const MacroTable& macros);

    OutlineStore& store_;
    OnceMap<const ScannedFile*, std::unique_ptr<Variants>> variants_;
};

} // namespace cudagen::source
