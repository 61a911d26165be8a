#pragma once

#include "generator/description.h"

#include <string>
#include <vector>

/// The names, identities and configurations that the Visual Studio files of one project agree on.
namespace cudagen::generator {

struct BuildVariant {
    std::string_view configuration;
    std::string_view platform;

    [[nodiscard]] bool is_debug() const { return configuration == "Debug"; }
    /// "Debug|x64".
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::string condition() const;
};

/// Win32 is there only for toolkits that build it in full, libraries included.
std::vector<std::string_view> platforms_of(const BuildSettings& settings);
/// In Visual Studio's order.
std::vector<BuildVariant> variants_of(const BuildSettings& settings);

std::string project_path(const TargetDescription& target);
std::string sheet_path(const Description& description);
std::string solution_path(const Description& description);
/// A path from the project's folder, as the target's .vcxproj has to write it.
std::string path_in_project(const TargetDescription& target, std::string_view path);

/// "{…}" in upper case. It follows from the names, so that the same options give the same bytes.
std::string project_guid(const Description& description, const TargetDescription& target);

/// Whether the toolkit's integration passes the C++ settings on to nvcc. That is certain from 8.0 on.
bool inherits_host_settings(const BuildSettings& settings);

} // namespace cudagen::generator
