#pragma once

#include "project/model.h"
#include "project/source/outline/outline_set.h"
#include "project/source/unit.h"

namespace cudagen::source {

/// The code that is linked together: a target's sources and those of its static libraries.
class Program {
public:
    explicit Program(const Target& target) { add(target); }

    /// Adds the code of the targets that link with `library`, whose callers are found there.
    void add_users_of(const Target& library, const Workspace& workspace);

    [[nodiscard]] std::vector<FunctionInUnit> definitions_of(const Word* name) const;
    [[nodiscard]] std::vector<FunctionInUnit> callers_of(const Word* name) const;
    /// Whether every source that may be compiled into it was read.
    [[nodiscard]] bool is_complete() const { return complete_; }

private:
    struct File {
        const Unit* unit = nullptr;
        const Outline* outline = nullptr;
        bool certain = true;
    };

    void add(const Target& target);
    [[nodiscard]] std::vector<FunctionInUnit> search(Outline::Table table, const Word* name) const;

    /// Each outline once, with the first unit that has it.
    std::vector<File> files_;
    OutlineSet seen_;
    mutable std::optional<OutlineSearch> search_;
    bool complete_ = true;
};

} // namespace cudagen::source
