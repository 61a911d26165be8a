#include "project/vcproj/reader.h"

#include "support/error.h"

namespace cudagen::vcproj {

msbuild::ReadProject read_project(const msbuild::ProjectRequest& request, msbuild::Session& session) {
    throw InputError(session.files.load(request.path).span(0, 0), ".vcproj files cannot be read yet");
}

} // namespace cudagen::vcproj
