#pragma once

#include "formats/cmake/language/interpreter.h"

namespace cudagen::cmake {

/// The outcome of running a project once.
struct Evaluation : Observations {
    Configuration configuration;
    std::vector<const ScriptFile*> scripts;
    /// The folders that it added, and those that it names in `add_subdirectory` commands that did not run.
    std::vector<std::string> entered_folders;
    std::vector<std::string> named_folders;

    [[nodiscard]] bool compiles_cuda() const;
};

/// Runs `lists` as the top CMakeLists.txt. Throws an InputError for a syntax error and past a limit.
Evaluation evaluate(const SourceFile& lists, const Setup& setup, FileCache& files, ScriptCache& scripts);

} // namespace cudagen::cmake
