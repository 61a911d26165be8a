#pragma once

#include "linter/finding.h"

/// Reports of one line a finding, for tools that watch a build's output. Paths are given as seen from `folder`.
namespace cudagen {

/// `file(line,col): error CG101: …`, which MSBuild and Visual Studio's error list pick up.
std::string msbuild_report(const std::vector<Finding>& findings, std::string_view folder);

/// GitHub Actions' `::error file=…::…` commands.
std::string github_report(const std::vector<Finding>& findings, std::string_view folder);

/// The message with its configurations, note and help, for formats that have room for one text only.
std::string full_message(const Finding& finding, std::string_view folder);

} // namespace cudagen
