#pragma once

#include "generator/description.h"

/// The bytes of each file as Visual Studio itself would save it.
namespace cudagen::generator {

std::string write_vcxproj(const Description& description, const TargetDescription& target);
std::string write_filters(const TargetDescription& target);
/// The property sheet that all projects import.
std::string write_sheet(const Description& description);
/// A .slnx from Visual Studio 2026 on.
std::string write_solution(const Description& description);

} // namespace cudagen::generator
