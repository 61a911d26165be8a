#pragma once

#include "project/source/outline/outline.h"
#include "project/source/preprocessor/preprocessor.h"

#include <mutex>

namespace cudagen::source {

/// Outlines a file once for all the inclusions that take the same branches, and agree on every macro that its
/// code names. Thread-safe.
class OutlineCache {
public:
    explicit OutlineCache(Words& words) : words_(words) {}

    /// `macros` holds the history of the unit that made the inclusion.
    std::shared_ptr<const Outline> outline_of(const Inclusion& inclusion, const MacroTable& macros);

private:
    /// A name that was looked up while one piece of code was expanded.
    struct Lookup {
        const Word* name = nullptr;
        const Macro* macro = nullptr;
        /// An index into Inclusion::code.
        std::uint32_t code = 0;
        bool exact = true;
    };
    struct Variant {
        std::vector<ActiveCode> code;
        std::vector<Lookup> lookups;
        std::shared_ptr<const Outline> outline;
        /// Few names are ever macros. Those that were when Words knew `macros_known` come first in `lookups`.
        std::size_t macro_lookups = 0;
        std::size_t macros_known = 0;

        [[nodiscard]] bool fits(const Inclusion& inclusion, const MacroTable& macros, const Words& words);
    };
    struct Variants {
        std::mutex mutex;
        std::vector<Variant> made;
    };

    Variant make_variant(const Inclusion& inclusion, const MacroTable& macros);

    Words& words_;
    OnceMap<const ScannedFile*, std::unique_ptr<Variants>> variants_;
};

} // namespace cudagen::source
