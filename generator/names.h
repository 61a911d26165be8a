#pragma once

#include <string>
#include <string_view>

namespace cudagen::generator {

/// Throws an Error with the reason unless this can name a folder, a solution and a project on every system.
void check_project_name(std::string_view name);

/// Why a build cannot work in a folder whose path holds this text; empty if it can.
std::string path_hazard(std::string_view path);

/// Whether the path stays inside the folder that it starts from, and can be created on every system.
bool is_portable_relative_path(std::string_view path);

/// The nearest name that CMake takes for a target: "My_Project" for "My Project", "test_app" for "test".
std::string cmake_target_name(std::string_view name);

/// A lower-case C identifier: "my_project" for "My Project".
std::string identifier_for(std::string_view name);

} // namespace cudagen::generator
