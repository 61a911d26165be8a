#pragma once

#include "formats/cmake/language/interpreter.h"

/// Declaring targets and finding them again.
namespace cudagen::cmake {

/// Starts with the properties that it takes from the current folder and variables.
DeclaredTarget& declare_target(Interpreter& interpreter, const Call& call, TargetKind kind, bool imported = false);

Truth target_exists(const Interpreter& interpreter, std::string_view name);
/// Whether FindCUDAToolkit makes `CUDA::name` for this build.
Truth toolkit_has_target(const Interpreter& interpreter, std::string_view name);

/// Calls `change` for the target of that name. An unknown name may stand for any target of the current folder.
void change_target(Interpreter& interpreter, const Text& name, const std::function<void(DeclaredTarget&)>& change);

} // namespace cudagen::cmake
