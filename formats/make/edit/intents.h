#pragma once

#include "model/edit/toolkit_mover.h"

/// The edits for the intents that take more than one option.
namespace cudagen::make {

// architectures.cpp

/// Carries out the intents about the architectures of one target.
void edit_architectures(const edit::Intents& intents, edit::EditContext& context);

// sources.cpp

/// Has the file `intent.value` compiled into the intent's target: in the list where a file like it stands, or else by
/// a rule of its own.
void add_source(const Intent& intent, edit::EditContext& context);

// linking.cpp: edits of the command that links an intent's target.

/// `all` are the plan's intents, which may add the toolkit's folder themselves.
void link_library(const Intent& intent, const edit::Intents& all, edit::EditContext& context);
void search_folder(std::string_view folder, const Intent& intent, edit::EditContext& context);
/// Moves the library at `intent.at` behind the objects.
void move_library_last(const Intent& intent, edit::EditContext& context);
/// Gives the link what relocatable objects need: the architectures where nvcc runs it, or else a device link before.
void link_device_code(const Intent& intent, edit::EditContext& context);
/// How a new recipe in this file calls nvcc.
std::string nvcc_reference(const SourceFile& file, const Intent& intent, edit::EditContext& context);

// toolkit_folder.cpp: names the toolkit's folder through one variable that the user can override.

/// A path as the file can write it at `place`. For one under toolkit_root(), it declares the variable if need be.
std::string spell_path(std::string_view path, const Span& place, edit::EditContext& context);
/// Takes the written-out folder out of the statement at `intent.at`.
void unpin_toolkit(const Intent& intent, edit::EditContext& context);
void move_toolkit(const Intent& intent, edit::ToolkitMover& mover);

} // namespace cudagen::make
