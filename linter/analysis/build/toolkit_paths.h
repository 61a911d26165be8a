#pragma once

#include "project/intent.h"
#include "project/model.h"
#include "toolkit/toolkit_path.h"

namespace cudagen {

/// A path into a toolkit that the project itself wrote.
struct WrittenToolkitPath {
    const Entry* entry = nullptr;
    ToolkitPath path;
    /// The list that holds it; Subject::text for one that no intent names.
    Intent::Subject list = Intent::Subject::text;
    const Target* target = nullptr;
};

/// The certain ones among a configuration's toolkit settings, include folders, library folders and libraries.
std::vector<WrittenToolkitPath> written_toolkit_paths(const Configuration& configuration);

/// Where `part` stands in the origin's text or else its statement, ignoring case; a null span if it does not.
Span find_written(const Origin& origin, std::string_view part);

} // namespace cudagen
