#pragma once

#include "formats/cmake/language/interpreter.h"

/// Which toolkit a project gets, and where its files are, under the symbolic root.
namespace cudagen::cmake {

/// Settles the toolkit when the first command looks for it. `exact` is the version that the command insists on.
void settle_toolkit(Interpreter& interpreter, const Span& where, const Text& exact = {});
/// "12.4.100". The tables have no patch levels, but every real one is above zero, and tests rely on that.
std::string full_toolkit_version(const Interpreter& interpreter);

std::string toolkit_folder(std::string_view rest);
std::string toolkit_library_folder(const Setup& setup);
std::string nvcc_file(const Interpreter& interpreter);
/// Empty for a library that this toolkit certainly or possibly lacks.
std::string toolkit_library_file(const Interpreter& interpreter, std::string_view name);
/// Sets what both find modules set: some results under their `prefix`, and `CUDA_<name>_LIBRARY` for every library.
void define_toolkit_variables(Interpreter& interpreter, const std::string& prefix);

} // namespace cudagen::cmake
