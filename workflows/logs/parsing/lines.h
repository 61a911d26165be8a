#pragma once

#include "workflows/logs/diagnostic.h"

namespace cudagen::logs {

/// A log's text as UTF-8. Several programs may have appended to it, some in UTF-16 and some not, as the `>>` and
/// `Add-Content` of Windows PowerShell do.
std::string decode_log(std::string_view bytes);

/// The lines as the tools wrote them: without what terminals, CI services, Docker and MSBuild put around them, and
/// joined again where a console wrapped them. Indentation stays.
std::vector<LogLine> restore_lines(std::string_view text);

/// Reads one trimmed line by the forms in which the tools write. A line in none of them is `output`.
Diagnostic parse_line(std::string_view line);

/// The part of a line that runs a compiler or a linker, without the prompt and what else precedes it; or empty.
std::string_view command_in(std::string_view line);

/// The arguments as the program got them, the program first. It follows the quoting of Windows, which nearly always
/// suits the commands that builds print elsewhere too.
std::vector<std::string> arguments_of(std::string_view command);

} // namespace cudagen::logs
