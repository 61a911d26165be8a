#pragma once

#include <string_view>

namespace cudagen {

/// Writes to standard output as it is. Text from a user's file must have passed through printable().
void print_result(std::string_view text);
/// Writes to standard error as it is.
void print_aside(std::string_view text);
/// Writes "cudagen: message" and a line feed to standard error, made printable.
void print_trouble(std::string_view message);
/// Tells of a step that may take a while, on standard error.
void print_progress(std::string_view step);
/// Whether standard output is a terminal and NO_COLOR is not set.
bool use_colour();

} // namespace cudagen
