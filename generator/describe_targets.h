#pragma once

#include "generator/templates/project_template.h"
#include "generator/templates/renderer.h"

namespace cudagen::generator {

inline constexpr std::string_view smoke_test_path = "tests/smoke_test.cu";

/// The template's targets with the settings applied, and then the smoke test. `files` are the rendered ones.
/// Throws an Error for a target that names what is not there, or that a build system could not take.
std::vector<TargetDescription> describe_targets(const ProjectTemplate& source, const BuildSettings& settings,
                                                const TemplateValues& values, const std::vector<GeneratedFile>& files);

} // namespace cudagen::generator
