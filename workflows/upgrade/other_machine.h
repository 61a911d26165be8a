#pragma once

#include "linter/context.h"
#include "machine/installed_toolkits.h"
#include "support/files/file_cache.h"

/// What worked on the author's machine and will fail on this one, though the sources compile. Each has a file of its
/// own.
namespace cudagen::upgrading {

/// The paths of an nvcc or a toolkit that is not here. The fixes lead to the installed one.
void report_absent_toolkit(RuleContext& context, const InstalledToolkit& installed, const Host& host);
/// A version of GCC or Clang that is not here, such as `g++-5`. The fix takes the default one.
void report_absent_compilers(RuleContext& context, const Host& host);
/// A variable that two C files of one link define. GCC merged those up to version 9.
void report_common_variables(RuleContext& context, const Host& host);
/// The lists of headers that an earlier build left, and that name files which are not here.
void report_stale_dependencies(RuleContext& context, FileCache& files, const Host& host);

} // namespace cudagen::upgrading
