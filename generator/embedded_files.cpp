#include "generator/embedded_files.h"

#include "support/error.h"

namespace cudagen {

std::string_view embedded_file(std::string_view path) {
    for (const EmbeddedFile& file : embedded_files())
        if (file.path == path) return file.text;
    throw Error(std::string(path) + " is not built into this program");
}

} // namespace cudagen
