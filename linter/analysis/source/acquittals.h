#pragma once

#include "project/source/inquiry.h"
#include "project/source/unit.h"

#include <mutex>
#include <unordered_map>

namespace cudagen::source {

/// The functions in which one judge found nothing, and on what grounds. A header's functions are in hundreds of units,
/// and mostly mean the same in all. Thread-safe.
class Acquittals {
public:
    /// Calls `finds_something`, unless it would certainly return false.
    void judge(const FunctionInUnit& function, const std::function<bool()>& finds_something);

private:
    [[nodiscard]] bool has(const FunctionInUnit& function);

    std::mutex mutex_;
    /// The most recently used first.
    std::unordered_map<const Function*, std::vector<Inquiry>> grounds_;
};

} // namespace cudagen::source
