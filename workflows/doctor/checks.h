#pragma once

#include "workflows/doctor/problems.h"

/// The parts of find_problems(). Each adds to `problems`.
namespace cudagen::doctor {

/// Whether there is a toolkit, and whether PATH and the variables agree on it.
void check_toolkit_choice(const Host& host, const Survey& survey, Problems& problems);

/// What does not depend on a toolkit.
void check_compilers(const Host& host, const Survey& survey, Problems& problems);
void check_cmake(const Survey& survey, Problems& problems);
void check_driver(const Host& host, const Survey& survey, Problems& problems);

/// How one working toolkit fits the rest.
void check_compilers_for(const InstalledToolkit& toolkit, const Host& host, const Survey& survey, Problems& problems);
void check_driver_for(const InstalledToolkit& toolkit, const Host& host, const Survey& survey, Problems& problems);

/// Whether Visual Studio has the toolsets that the projects name.
void check_project_toolsets(const Workspace& workspace, const Survey& survey, Problems& problems);

} // namespace cudagen::doctor
