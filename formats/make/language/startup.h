#pragma once

#include "formats/make/language/process.h"
#include "model/commands/shell.h"

#include <memory>

namespace cudagen::make {

/// Starts make and reads its files. Where they stop with an `$(error)` that asks for a variable, it starts over with
/// that variable set to an unknown value.
std::unique_ptr<Process> start_make(Machine& machine, Invocation invocation);

/// The name of the file that make reads in this folder; empty if there is none.
std::string default_makefile(const std::string& folder, FileCache& files);

bool starts_make(const ShellCommand& command);
/// How this command starts another make. It has no makefiles if there are none to read, or its folder is unknown.
Invocation sub_make_invocation(Process& parent, const ShellCommand& command);
/// Equal for invocations that read the same.
std::string identity_of(const Invocation& invocation);

} // namespace cudagen::make
