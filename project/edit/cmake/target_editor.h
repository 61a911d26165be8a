#pragma once

#include "project/edit/edit_context.h"

namespace cudagen::edit {

/// An argument for a folder. One in the toolkit is given by the variable that suits the project.
std::string cmake_folder(const Intent& intent);
/// An argument for a toolkit library, likewise.
std::string cmake_library(const Intent& intent);
/// Adds `find_package(CUDAToolkit)` before `command` if the argument needs it and it has not run by then.
void find_toolkit_for(std::string_view argument, const Intent& intent, const Span& command, EditContext& context);

/// Adds the commands that give targets a setting. The intents have one subject, and their targets one declaration.
void add_to_target(const Intents& intents, EditContext& context);

/// Enables the CUDA language, unless the project does.
void enable_cuda(const Configuration& configuration, EditContext& context);

} // namespace cudagen::edit
