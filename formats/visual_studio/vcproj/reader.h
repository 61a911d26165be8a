#pragma once

#include "formats/visual_studio/msbuild/reader.h"

namespace cudagen::vcproj {

/// Reads every configuration of a Visual Studio 2005 or 2008 project, with its property sheets and CUDA build
/// rules. Throws an InputError for one that cannot be read.
msbuild::ReadProject read_project(const msbuild::ProjectRequest& request, msbuild::Session& session);

} // namespace cudagen::vcproj
