#pragma once

#include "linter/engine.h"
#include "support/text/json.h"

/// Reports for programs. Paths are given as seen from `folder`.
namespace cudagen {

/// The `findings` array of `lint`, `smoke` and `doctor`.
Json findings_json(const std::vector<Finding>& findings, std::string_view folder);

Json json_report(const LintResult& result, std::string_view folder);

/// SARIF 2.1.0.
Json sarif_report(const LintResult& result, std::string_view folder);

} // namespace cudagen
