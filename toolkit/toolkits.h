#pragma once

#include "support/text/version.h"
#include "toolkit/architecture.h"

#include <optional>
#include <string_view>
#include <vector>

namespace cudagen {

/// `limited` is the compiler and the runtime, without the math libraries.
enum class Win32Support { full, limited, none };

/// What one CUDA release can do.
struct Toolkit {
    Version version;
    /// Ascending, with the `a` and `f` variants.
    std::vector<Architecture> architectures;
    /// What nvcc builds when it is told nothing.
    Architecture default_architecture;
    /// The range of _MSC_VER that it accepts, inclusive.
    int min_msvc = 0;
    int max_msvc = 0;
    Version max_gcc;
    /// The major version; 0 where Clang is not supported.
    int max_clang = 0;
    /// The newest C++ standard: 3, 11, 14, 17, 20 or 23.
    int max_standard = 0;
    Win32Support win32 = Win32Support::none;
    /// The drivers that it was released with; empty where that is not known.
    std::string_view linux_driver;
    std::string_view windows_driver;

    [[nodiscard]] bool supports(Architecture architecture) const;
    /// Whether the next major release drops it.
    [[nodiscard]] bool deprecates(Architecture architecture) const;
    /// Whether `compute_N` exists; 2.1 only ever had machine code.
    [[nodiscard]] bool supports(GpuCode code) const;
};

/// Oldest first.
const std::vector<Toolkit>& toolkits();
const Toolkit& newest_toolkit();
/// Null for a version that is not in the table, which is never an error by itself.
const Toolkit* find_toolkit(Version version);
/// The facts of that version, or else of the last release before it.
const Toolkit& nearest_toolkit(Version version);

/// As CUDART_VERSION gives it: 12040 for 12.4.
inline int cudart_version(Version toolkit) { return (toolkit.major * 1000) + (toolkit.minor * 10); }

struct VersionRange {
    Version first;
    Version last;
};
/// The toolkits that build for an architecture; nothing if no known toolkit does.
std::optional<VersionRange> toolkits_supporting(Architecture architecture);

/// Reads the value of `--toolkit`. Throws an Error for what is no version, or one that was never released;
/// a version newer than the table is accepted.
Version parse_toolkit_version(std::string_view text);

} // namespace cudagen
