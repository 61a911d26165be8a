#pragma once

#include "cli/command.h"

/// Scripts that teach a shell the commands, their options and the options' choices.
namespace cudagen {

std::string bash_completions(const std::vector<Command>& commands);
std::string powershell_completions(const std::vector<Command>& commands);

} // namespace cudagen
