#pragma once

#include "formats/cmake/syntax/script.h"
#include "formats/cmake/values/lists.h"

namespace cudagen::cmake {

class Interpreter;
struct Call;

/// Resolves the escapes and references of an argument, and adds what it comes to: one value if it is quoted, and
/// otherwise the entries of a list.
void expand_argument(Interpreter& interpreter, const Command& command, const Argument& argument, Texts& values);

/// Replaces `@NAME@` and `${NAME}` as `configure_file` does, with the @ONLY and ESCAPE_QUOTES of `call`.
Text configure_text(Interpreter& interpreter, const Text& text, const Call& call);

} // namespace cudagen::cmake
