#pragma once

#include "project/edit/text_edit.h"
#include "support/version.h"

namespace cudagen::edit {

/// A toolkit's version, written out as part of a name or a path.
struct ToolkitReference {
    /// The digits, with the `.` or `_` between them.
    Span span;
    Version version;

    [[nodiscard]] TextEdit moved_to(Version other) const;
};

/// Finds `CUDA 12.4.props`, `CUDA_PATH_V12_4`, `CUDA\v12.4`, `cuda-12.4` and `cuda=12.4`.
std::vector<ToolkitReference> find_toolkit_references(const Span& within);

} // namespace cudagen::edit
