#pragma once

#include "support/atomic_write.h"

#include <string_view>

namespace cudagen {

/// The changes as one unified diff, with paths as seen from `folder`. It is UTF-8 and safe to print; for UTF-8
/// files it keeps line ends and byte-order marks, so that `git apply` takes it.
std::string unified_diff(const std::vector<FileChange>& changes, std::string_view folder);

} // namespace cudagen
