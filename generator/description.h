#pragma once

#include "generator/settings.h"
#include "model/model.h"
#include "model/source_kind.h"
#include "support/collections.h"

#include <string>
#include <vector>

namespace cudagen::generator {

/// From here on, Thrust is meant for the conforming preprocessor of MSVC; 13.2 refuses the traditional one.
inline constexpr Version first_toolkit_with_conforming_thrust{13, 0};

/// Paths start at the project's folder.
struct TargetDescription {
    std::string name;
    /// An executable, or a static or shared library.
    TargetKind kind = TargetKind::executable;
    /// Where its .vcxproj goes; empty for the project's folder.
    std::string folder;
    /// Headers too.
    std::vector<std::string> sources;
    /// The public headers of a library, which its users get on their include path.
    std::string include_folder;
    std::vector<std::string> defines;
    /// The names of targets before this one.
    std::vector<std::string> links;
    /// Toolkit libraries other than the runtime.
    std::vector<std::string> libraries;
    bool relocatable = false;
    /// ctest runs it, and takes exit code 77 for "no GPU".
    bool test = false;
    /// It goes into an installable CMake package.
    bool install = false;

    [[nodiscard]] bool has_cuda_sources() const { return has_item(sources, SourceKind::cuda, source_kind); }
};

/// What both the Visual Studio and the CMake files are written from.
struct Description {
    std::string name;
    BuildSettings settings;
    bool uses_thrust = false;
    std::vector<TargetDescription> targets;

    /// For one of the names in a target's `links`.
    [[nodiscard]] const TargetDescription& target(const std::string& target_name) const {
        return *first_with(targets, target_name, &TargetDescription::name);
    }
    /// The program that Visual Studio starts.
    [[nodiscard]] const TargetDescription& startup_target() const {
        const TargetDescription* program = first_with(targets, TargetKind::executable, &TargetDescription::kind);
        return program ? *program : targets.front();
    }
};

struct GeneratedFile {
    /// From the new project's folder, with forward slashes.
    std::string path;
    std::string bytes;
};

} // namespace cudagen::generator
