#pragma once

#include "project/source/outline/outline.h"

#include <functional>

namespace cudagen::source {

struct Unit;

/// The names that an analysis looked up in a unit, and what it found. In another unit that gives the same answers,
/// it would come to the same result, unless it also reads the unit's lists of files and headers.
class Inquiry {
public:
    /// Notes every look-up that this thread makes in the unit while `analyse` runs.
    static Inquiry during(const Unit& unit, const std::function<void()>& analyse);
    /// For Unit to call.
    static void note(Outline::Table table, const Word* name);

    [[nodiscard]] bool is_answered_alike_by(const Unit& unit) const;

private:
    /// A function or a global.
    struct Answer {
        const Outline* outline = nullptr;
        std::uint32_t index = 0;
        bool certain = true;

        bool operator==(const Answer&) const = default;
    };
    struct Question {
        Outline::Table table{};
        const Word* name = nullptr;
        std::vector<Answer> answers;
    };

    std::vector<Question> questions_;
    bool complete_ = true;
};

} // namespace cudagen::source
