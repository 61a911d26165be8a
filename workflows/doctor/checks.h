#pragma once

#include "workflows/doctor/doctor.h"

/// The parts of find_problems(). Each adds to `problems`.
namespace cudagen::doctor {

/// Adds the problem unless one with its message is there.
void add_once(Problem problem, Problems& problems);

/// Whether there is a toolkit, and whether PATH and the variables agree on it.
void check_toolkit_choice(const Host& host, const Survey& survey, Problems& problems);

/// What does not depend on a toolkit.
void check_compilers(const Host& host, const Survey& survey, Problems& problems);
void check_cmake(const Survey& survey, Problems& problems);
void check_driver(const Host& host, const Survey& survey, Problems& problems);
/// How the installed PyTorch fits the GPUs, the driver and the toolkit.
void check_torch(const Host& host, const Survey& survey, Problems& problems);

/// How one working toolkit fits the rest.
void check_compilers_for(const InstalledToolkit& toolkit, const Host& host, const Survey& survey, Problems& problems);
void check_driver_for(const InstalledToolkit& toolkit, const Host& host, const Survey& survey, Problems& problems);
/// Whether MSBuild finds NVIDIA's build files for the toolkit, with the toolset of that compiler.
void check_integration(const InstalledToolkit& toolkit, const VisualStudio& studio, const InstalledMsvc& compiler,
                       const Host& host, Problems& problems);
/// Whether CUDA_PATH_Vx_y is set, from which those files take the toolkit's folder.
void check_version_variable(const InstalledToolkit& toolkit, const Host& host, const Survey& survey,
                            Problems& problems);

/// Whether the toolkit folders, host compilers and toolsets that the projects name are here.
void check_projects(const Workspace& workspace, const Host& host, const Survey& survey, Problems& problems);

} // namespace cudagen::doctor
