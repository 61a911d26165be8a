#pragma once

#include "model/model.h"

#include <cstdint>
#include <functional>

/// What differs between two versions of one part of the model.
namespace cudagen {

/// A set of the constants in `aspect`.
using Aspects = std::uint32_t;

namespace aspect {
// Of a configuration.
inline constexpr Aspects configurations = 1U << 0;
inline constexpr Aspects targets = 1U << 1;
inline constexpr Aspects toolkit = 1U << 2;
inline constexpr Aspects toolset = 1U << 3;
// Of a target.
inline constexpr Aspects sources = 1U << 4;
inline constexpr Aspects build_steps = 1U << 5;
inline constexpr Aspects libraries = 1U << 6;
inline constexpr Aspects library_folders = 1U << 7;
inline constexpr Aspects link_arguments = 1U << 8;
inline constexpr Aspects device_link = 1U << 9;
inline constexpr Aspects position_independent = 1U << 10;
inline constexpr Aspects linker_bits = 1U << 11;
// Of a source.
inline constexpr Aspects compiler = 1U << 12;
inline constexpr Aspects object_file = 1U << 13;
inline constexpr Aspects defines = 1U << 14;
inline constexpr Aspects include_folders = 1U << 15;
inline constexpr Aspects arguments = 1U << 16;
inline constexpr Aspects architectures = 1U << 17;
inline constexpr Aspects c_runtime = 1U << 18;
inline constexpr Aspects standard = 1U << 19;
inline constexpr Aspects relocatable = 1U << 20;
inline constexpr Aspects device_debug = 1U << 21;
inline constexpr Aspects bits = 1U << 22;
inline constexpr Aspects other_options = 1U << 23;
/// The written arguments, definitions and standard, however they are spelled and reach the compiler.
inline constexpr Aspects effective_options = 1U << 24;
/// Which macros are defined, whatever their values and the numbers in their names.
inline constexpr Aspects macro_names = 1U << 25;
} // namespace aspect

/// For messages: the first of them, such as "the include folders".
std::string_view name_of_first(Aspects aspects);

struct Differences {
    Aspects changed = 0;
    /// Those of `changed` that lost an entry which the project had written, and that was not meant to go.
    Aspects reduced = 0;

    Differences& operator|=(const Differences& other) {
        changed |= other.changed;
        reduced |= other.reduced;
        return *this;
    }
    /// What is here and not in `allowed`.
    [[nodiscard]] Aspects beyond(const Differences& allowed) const {
        return (changed & ~allowed.changed) | (reduced & ~allowed.reduced);
    }
};

/// Whether a list is meant to lose this entry.
using MayGo = std::function<bool(const Entry&)>;

// Each leaves out the parts that have a function of their own. Origins do not count.
Differences differences(const Configuration& before, const Configuration& after);
Differences differences(const Target& before, const Target& after, const MayGo& may_go);
Differences differences(const Source& before, const Source& after);
Differences differences(const CompileOptions& before, const CompileOptions& after, const MayGo& may_go);

} // namespace cudagen
