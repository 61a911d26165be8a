#pragma once

#include <span>
#include <string_view>

namespace cudagen {

/// A file of templates/ or kernels/ that the build put into the program.
struct EmbeddedFile {
    /// From the repository's root, such as "kernels/smoke_test.cu".
    std::string_view path;
    std::string_view text;
};

/// Sorted by path.
std::span<const EmbeddedFile> embedded_files();
/// Throws an Error if there is no such file.
std::string_view embedded_file(std::string_view path);

} // namespace cudagen
