#pragma once

#include "generator/cmake/script.h"
#include "generator/description.h"

#include <string>

namespace cudagen::generator {

std::string write_cmake_lists(const Description& description);
std::string write_cmake_presets(const Description& description);
/// Whether there is a preset that names the Visual Studio, its toolset and the toolkit.
bool has_visual_studio_preset(const BuildSettings& settings);

/// The oldest CMake that knows these architectures and this standard for CUDA, and reads the presets.
Version oldest_cmake(const std::vector<Architecture>& architectures, int cuda_standard);
Version oldest_cmake(const BuildSettings& settings);

/// Sets the architectures, unless the user does. It has to come before CUDA is enabled.
void write_default_architectures(CMakeScript& script, const std::vector<std::string>& architectures);

} // namespace cudagen::generator
