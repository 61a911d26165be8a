#pragma once

#include "machine/host.h"
#include "support/collections.h"

#include <string>
#include <vector>

namespace cudagen {

struct InstalledToolkit {
    std::string nvcc;
    /// The folder above nvcc's.
    std::string folder;
    /// Without the patch level; nothing if nvcc does not answer.
    std::optional<Version> version;
    /// "12.4.131".
    std::string release;
    /// What led to it: "PATH", the name of another variable, "conda", "registry" or "usual folder".
    std::vector<std::string> found_by;
    /// Why nvcc did not answer; completes "nvcc …".
    std::string failure;

    [[nodiscard]] bool is_found_by(std::string_view source) const { return has_item(found_by, source); }
};

/// Every toolkit, once each: those that CUDACXX, PATH and CUDA_PATH name, in that order, then the rest, newest first.
std::vector<InstalledToolkit> find_installed_toolkits(const Host& host);

/// The one that a build would use: the first that works. Null if none does.
const InstalledToolkit* default_toolkit(const std::vector<InstalledToolkit>& installed);
/// Null if that version is not installed.
const InstalledToolkit* installed_toolkit(const std::vector<InstalledToolkit>& installed, Version version);

} // namespace cudagen
