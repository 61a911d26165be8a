#pragma once

#include "linter/finding.h"

namespace cudagen {

/// A digest of the finding's rule, subject and file, as seen from `folder`. It survives moved lines and reworded
/// messages. Baselines store it, so the way it is made must not change.
std::string fingerprint_of(const Finding& finding, std::string_view folder);

/// One for each finding, with "-2", "-3", … on those that would otherwise repeat an earlier one.
std::vector<std::string> unique_fingerprints(const std::vector<Finding>& findings, std::string_view folder);

} // namespace cudagen
