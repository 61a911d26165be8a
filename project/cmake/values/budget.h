#pragma once

#include "project/text.h"
#include "support/limits.h"

namespace cudagen::cmake {

/// Bounds the time and memory of one evaluation. Commands differ a millionfold in cost, so their arguments and the
/// data that they handle count too.
class Budget {
public:
    /// What to blame when the budget runs out.
    void move_to(const Span& command) { command_ = command; }

    /// Throws an InputError past the limit.
    void spend(std::size_t steps) {
        spent_ += rate_ * steps;
        if (spent_ > limits::cmake_commands) refuse();
    }
    /// Once loops have run longer than in any real project, steps count threefold. An endless loop is then refused
    /// in about a second, while the limit stays high enough for the largest projects.
    void begin_round(std::size_t round_of_this_loop) {
        if (++rounds_ > 200'000 || round_of_this_loop > 10'000) rate_ = 3;
    }
    void spend_bytes(std::size_t bytes) { spend(1 + (bytes / bytes_per_step)); }
    void spend_on(const Text& text) { spend_bytes(text.footprint()); }
    /// For a text that is about to be split into a Text for each entry.
    void spend_on_list(const Text& list);

private:
    static constexpr std::size_t bytes_per_step = 64;

    [[noreturn]] void refuse() const;

    std::size_t spent_ = 0;
    std::size_t rounds_ = 0;
    std::size_t rate_ = 1;
    Span command_;
};

} // namespace cudagen::cmake
