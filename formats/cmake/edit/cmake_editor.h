#pragma once

#include "model/edit/editor.h"
#include "model/edit/text_edit.h"

namespace cudagen::edit {

extern const Editor cmake_editor;

// Its parts, a file for each.

/// Adds the commands that give targets a setting. The intents have one subject, and their targets one declaration.
void add_to_target(const Intents& intents, EditContext& context);

/// Enables the CUDA language, unless the project does.
void enable_cuda(const Configuration& configuration, EditContext& context);

/// Fits the edits that were made for the intents into the `if` blocks around them. A change for one toolkit's sake
/// under a test of the toolkit's version gets a test of its own, so that the others build as before. A block that
/// would be left empty goes.
std::vector<TextEdit> fit_into_branches(const std::vector<TextEdit>& edits, const Intents& intents, ParsedFiles& files);

/// Rewrites the common uses of FindCUDA, in all of a project's files, for CMake's CUDA language. Throws CannotEdit at
/// the first use that has no equivalent.
void move_from_find_cuda(const Intent& intent, ParsedFiles& files, Draft& draft);

/// For Action::correct.
void correct_command(const Intent& intent, ParsedFiles& files, Draft& draft);

} // namespace cudagen::edit
