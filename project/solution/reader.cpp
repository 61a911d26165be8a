#include "project/solution/reader.h"

#include "support/error.h"

namespace cudagen::solution {

void read_projects(const std::vector<std::string>& paths, const ReadOptions& /*options*/, FileCache& /*files*/,
                   Workspace& /*workspace*/) {
    if (!paths.empty()) throw Error("Visual Studio projects cannot be read yet");
}

} // namespace cudagen::solution
