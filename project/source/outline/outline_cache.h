#pragma once

#include "project/source/outline/outline_store.h"
#include "project/source/outline/written_code.h"
#include "project/source/preprocessor/preprocessor.h"

#include <mutex>

namespace cudagen::source {

/// Outlines a file once for all the inclusions that take the same branches, and agree on every macro that its
/// code names. Thread-safe.
class OutlineCache {
    struct Variants;

public:
    /// What one thread keeps from file to file.
    struct Memory {
        /// The way to the variants of each file, by ScannedFile::id, without the shared map's lock.
        std::vector<Variants*> variants;
        /// Room for a piece of code as it is written, and for a whole file once it is expanded.
        std::vector<Token> written;
        std::vector<Token> expanded;
    };

    explicit OutlineCache(OutlineStore& store) : store_(store) {}

    /// `unit` holds the history of the unit that made the inclusion. Null only for IfBusy::pass.
    const Outline* outline_of(const ActiveParts& inclusion, IfBusy if_busy, PreprocessorMemory& unit, Memory& memory);

private:
    /// A name in one piece of code.
    struct Use {
        /// A Word::id.
        std::uint32_t name = 0;
        /// An index into ActiveParts::code.
        std::uint32_t code = 0;
    };
    struct Lookup {
        Use use;
        const Macro* macro = nullptr;
        bool exact = true;
    };
    struct Variant {
        std::vector<ActiveCode> code;
        std::vector<Lookup> lookups;
        /// Few names are ever macros. These, which macros brought in, and all that are written and not among `lookups`,
        /// were none while there were `late_macros` late ones.
        std::vector<Use> other_names;
        std::size_t late_macros = 0;
        const Outline* outline = nullptr;

        void add_late_macros(std::span<const Word* const> all, WrittenCode& written);
        [[nodiscard]] bool fits(const ActiveParts& inclusion, PreprocessorMemory& unit, WrittenCode& written);
    };
    struct Variants {
        Variants(const ScannedFile& file, Words& words) : written(file, words) {}

        std::mutex mutex;
        WrittenCode written;
        std::vector<Variant> made;
    };

    Variant make_variant(const ActiveParts& inclusion, WrittenCode& written_code, PreprocessorMemory& unit,
                         Memory& memory);

    OutlineStore& store_;
    OnceMap<const ScannedFile*, std::unique_ptr<Variants>> variants_;
};

} // namespace cudagen::source
