#pragma once

#include "machine/host.h"

#include <string>
#include <vector>

namespace cudagen {

/// A program that tells its version.
struct InstalledTool {
    /// "gcc", "clang" or "cmake".
    std::string family;
    std::string path;
    /// Nothing if it does not answer.
    std::optional<Version> version;
    /// Why it did not answer; completes "the program …".
    std::string failure;
};

/// g++, clang++ and their numbered forms on PATH, once each, the plain g++ first. Nothing on Windows, where
/// nvcc takes only Microsoft's compiler.
std::vector<InstalledTool> find_unix_compilers(const Host& host);

/// The one on PATH, or else the one that Visual Studio brings.
std::optional<InstalledTool> find_cmake(const Host& host);

/// Whether the PCI bus has a graphics or compute card from NVIDIA, with or without a driver.
bool has_nvidia_card(const Host& host);

} // namespace cudagen
