#pragma once

#include <cstdint>
#include <utility>

namespace cudagen::cmake {

/// Debug and Release mostly differ in a few flags, so one evaluation carries a second build type along as its twin.
///
/// A table holds a twin's value only where it differs. The few commands that pass such a value on run once for each
/// side. Any other use of one parts the two, and the twin then needs an evaluation of its own. The leading side is
/// always exactly what it would be alone.
class Pairing {
public:
    /// Whose values are read and written.
    enum class Side : std::uint8_t { both, leader, twin };

    [[nodiscard]] Side side() const { return side_; }
    /// Whether the tables still hold all that an evaluation of the twin would.
    [[nodiscard]] bool holds() const { return holds_; }
    [[nodiscard]] bool runs_both() const { return holds_ && side_ == Side::both; }

    void begin() { holds_ = true; }
    void part() { holds_ = false; }

    template <class Action> void on(Side side, Action action) {
        const Side outer = std::exchange(side_, side);
        action();
        side_ = outer;
    }

    /// Runs `reading`, which should change no table, and tells whether it met a value that differs. That alone does
    /// not part the two. Call it only while runs_both().
    template <class Reading> bool meets_difference(Reading reading) {
        has_written_ = false;
        reading();
        if (holds_ || has_written_) return false;
        return holds_ = true;
    }
    void note_write() { has_written_ = true; }

private:
    Side side_ = Side::both;
    bool holds_ = false;
    bool has_written_ = false;
};

} // namespace cudagen::cmake
