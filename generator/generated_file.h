#pragma once

#include <string>

namespace cudagen::generator {

struct GeneratedFile {
    /// From the new project's folder, with forward slashes.
    std::string path;
    std::string bytes;
};

} // namespace cudagen::generator
