#include "project/cmake/reader.h"

#include "support/error.h"

namespace cudagen::cmake {

void read_projects(const std::vector<std::string>& paths, const ReadOptions& /*options*/, FileCache& /*files*/,
                   Workspace& /*workspace*/) {
    if (!paths.empty()) throw Error("CMake projects cannot be read yet");
}

} // namespace cudagen::cmake
