#pragma once

#include "formats/cmake/language/interpreter.h"

/// CMake's built-in commands, a file for each group. Where CMake would report an error, a command gives an unknown
/// result and the evaluation goes on: the fault may lie in a value that we only approximate.
namespace cudagen::cmake {

/// The built-in commands and those of the standard modules.
const CommandTable& all_commands();

/// A command that could not be found. It may set the variables and change the targets that its arguments name.
void run_unknown_command(Interpreter& interpreter, const Call& call);
/// Code that could not be read would have run in the current scope. `what` names it.
void expose_to_unread_code(Interpreter& interpreter, const std::string& what);
/// Runs the CMakeLists.txt of a folder, or notes that it is not there.
void add_folder(Interpreter& interpreter, const Text& source, const std::string& binary);
/// The project's own `NAME.cmake` on CMAKE_MODULE_PATH; null if there is none.
const SourceFile* find_module(Interpreter& interpreter, const std::string& name);
/// As `option()`.
void declare_option(Interpreter& interpreter, const Text& name, std::string_view description, Text value);

// Changes that `string()` and `list(TRANSFORM)` share. What stays of the text keeps its origins.

/// Nothing where CMake reports an error. Sets CMAKE_MATCH_0 and the rest.
std::optional<Text> replace_matches(Interpreter& interpreter, const Text& text, const Text& pattern,
                                    const Text& replacement);
Text change_case(const Text& text, bool upper);
Text strip_generator_expressions(const Text& text);

void add_variable_commands(CommandTable& table);
void add_list_commands(CommandTable& table);
void add_string_commands(CommandTable& table);
void add_path_commands(CommandTable& table);
void add_file_commands(CommandTable& table);
void add_script_commands(CommandTable& table);
void add_target_commands(CommandTable& table);
void add_property_commands(CommandTable& table);
void add_probe_commands(CommandTable& table);

} // namespace cudagen::cmake
