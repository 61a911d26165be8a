#pragma once

#include "formats/cmake/syntax/script.h"
#include "model/edit/edit_context.h"

/// Reading and changing single commands.
namespace cudagen::edit {

inline const std::vector<cmake::Command>& commands_of(const SourceFile& file, ParsedFiles& files) {
    return files.parsed(file, cmake::parse_script).commands;
}
/// The command that holds this span; null if there is none.
const cmake::Command* command_at(const Span& span, ParsedFiles& files);
bool has_argument(const cmake::Command& command, std::string_view text);
std::vector<Statement> outline_cmake(const SourceFile& file);

/// These two put lines of their own next to a command, indented like it.
void add_lines_before(const Span& command, std::string_view lines, Draft& draft);
void add_lines_after(const Span& command, std::string_view lines, Draft& draft);
/// Adds arguments after the command's last, on a new line if that one has its own.
void add_arguments(const cmake::Command& command, const std::string& arguments, Draft& draft);

} // namespace cudagen::edit
