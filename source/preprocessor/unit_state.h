#pragma once

#include "source/preprocessor/conditions.h"
#include "source/preprocessor/environment.h"
#include "source/preprocessor/preprocessed.h"

#include <list>
#include <unordered_map>

namespace cudagen::source {

/// What counts towards the limits of a unit.
struct Work {
    std::size_t inclusions = 0;
    std::size_t pieces = 0;
    std::size_t bytes = 0;
};

/// What including a header did to one unit. It does the same to any unit that gives the same answers to `reads`.
struct Recording {
    std::vector<MacroTable::Entry> reads;
    /// The headers that cl.exe looked for, in vain, beside the files that led to this one.
    std::vector<const Word*> missed_headers;
    /// How many late macros there were. Its code may name any later one, though `reads` does not.
    std::size_t late_macros = 0;

    std::vector<MacroTable::Entry> changes;
    Preprocessed result;
    Work work;
    std::size_t tokens_expanded = 0;
    std::size_t depth = 0;
};

/// One thread's recordings. The sources of a large project include the same hundreds of headers in much the same
/// order, and replaying them is many times quicker than running their directives again.
class Recordings {
public:
    /// The most recently used first.
    using List = std::list<Recording>;

    /// Forgets all that were made with another setup, or if there are too many.
    void begin_unit(const HeaderSetup& setup);
    /// The reference is valid for the rest of the unit.
    List& of(const ScannedFile& header, bool certain) { return lists_[(2 * header.id) + (certain ? 1 : 0)]; }
    [[nodiscard]] bool is_full() const;
    void add(List& list, Recording recording);

private:
    HeaderSetup setup_;
    std::unordered_map<std::uint32_t, List> lists_;
    std::size_t entries_ = 0;
};

/// What one thread keeps from unit to unit.
struct PreprocessorMemory {
    explicit PreprocessorMemory(ScannedFiles& files) : headers(files) {}

    HeaderFinder headers;
    MacroTable macros;
    Recordings recordings;
    /// Its copy of the list that Words keeps.
    std::vector<const Word*> late_macros;
};

/// All that including a header reads and changes in a unit, so that it can be recorded and replayed.
class UnitState {
public:
    /// The state at which a file was entered.
    struct Entrance {
        MacroTable::Mark macros;
        std::size_t files = 0;
        std::size_t external_headers = 0;
        std::size_t libraries = 0;
        std::size_t waivers = 0;
        std::size_t missed_headers = 0;
        std::size_t late_macros = 0;
        std::size_t tokens_expanded = 0;
        std::size_t deepest = 0;
        Work work;
        bool complete = true;
        bool repeatable = true;
    };

    UnitState(const Environment& environment, PreprocessorMemory& memory, Words& words);

    Conditions conditions;
    /// A file without code has a null outline, and so has one that has not ended yet.
    Preprocessed result;

    /// Something was not read, so from here on any name may be a macro.
    void mark_incomplete();
    /// cl.exe looks here before the search path, which matters only where both have a file of that name.
    const ScannedFile* beside_includers(const Word* header);

    /// Keeps the files that are open from being recorded.
    void forgo_recording() { repeatable_ = false; }
    /// False if no recording fits.
    bool replay(Recordings::List& recordings);
    /// Nothing past a limit.
    std::optional<Entrance> enter(const ScannedFile& file, bool again);
    /// Adds to `recordings`, unless that is null or the inclusion depended on more than a Recording holds.
    void leave(const Entrance& entrance, Recordings::List* recordings);

private:
    [[nodiscard]] const ScannedFile* find_beside_includers(const Word* header) const;
    [[nodiscard]] std::span<const Word* const> late_macros_since(const Recording& recording) const;
    [[nodiscard]] bool fits(const Recording& recording);
    void apply(const Recording& recording);
    Recording record(const Entrance& entrance);

    const Environment& environment_;
    PreprocessorMemory& memory_;
    MacroTable& macros_;
    Words& words_;
    std::vector<const ScannedFile*> stack_;
    Work work_;
    std::vector<const Word*> missed_headers_;
    /// These two, and `result.complete`, speak of the innermost file since it was entered.
    std::size_t deepest_ = 0;
    bool repeatable_ = true;
};

} // namespace cudagen::source
