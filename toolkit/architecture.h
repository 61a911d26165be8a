#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace cudagen {

/// A compute capability as nvcc numbers it: 86, 90a, 100f.
struct Architecture {
    int number = 0;
    /// 'a' for exactly that capability, 'f' for its family, or zero.
    char suffix = 0;

    auto operator<=>(const Architecture&) const = default;

    /// Reads "86" or "90a".
    static std::optional<Architecture> parse(std::string_view text);
    [[nodiscard]] std::string str() const;
    /// "8.6".
    [[nodiscard]] std::string capability() const;
    [[nodiscard]] Architecture plain() const { return {number}; }
};

/// Machine code (sm_86) or PTX (compute_86).
struct GpuCode {
    bool ptx = false;
    Architecture architecture;

    auto operator<=>(const GpuCode&) const = default;

    static GpuCode machine_code_for(Architecture architecture) { return {false, architecture}; }
    static GpuCode ptx_for(Architecture architecture) { return {true, architecture}; }
    /// Reads "sm_86" or "compute_86".
    static std::optional<GpuCode> parse(std::string_view text);
    [[nodiscard]] std::string str() const;
    /// PTX also needs a driver at least as new as the toolkit.
    [[nodiscard]] bool runs_on(Architecture gpu) const;
};

/// Whether nvcc takes `-gencode arch=compute_<virtual_architecture>,code=<code>`.
bool can_generate(Architecture virtual_architecture, GpuCode code);

} // namespace cudagen
