#include "project/source/reader.h"

#include "support/error.h"

namespace cudagen::source {

void read_lone_files(const std::vector<std::string>& paths, const ReadOptions& /*options*/, FileCache& /*files*/,
                     Workspace& /*workspace*/) {
    if (!paths.empty()) throw Error("sources cannot be read yet");
}

void read_sources(const ReadOptions& /*options*/, FileCache& /*files*/, Workspace& /*workspace*/) {}

} // namespace cudagen::source
