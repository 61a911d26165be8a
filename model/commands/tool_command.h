#pragma once

#include "model/commands/shell.h"
#include "model/values.h"

namespace cudagen {

enum class Tool {
    nvcc,
    /// GCC or Clang.
    gnu,
    msvc,
    /// A compiler that adds folders and libraries of its own, such as mpicxx.
    wrapper,
    archiver,
    /// Any other program, or one whose name is not known.
    other,
};

/// What a command of a compiler, linker or archiver asks for.
struct ToolCommand {
    enum class Step { none, compile, device_link, archive, link };

    Tool tool = Tool::other;
    Step step = Step::none;
    /// After launchers such as ccache.
    Entry program;
    std::string folder;
    bool certain = true;

    /// Sources, objects and libraries in the order of the command, as written; a library to search for is `-lNAME`.
    std::vector<Entry> inputs;
    /// As written; its text is empty if the command names none.
    Entry output;
    /// Absolute.
    List library_folders;
    /// All the rest. An unknown word opens it, and may stand for inputs too.
    List arguments;
    bool makes_shared_library = false;
    /// `-x cu` or `-x cuda`: every source is CUDA, whatever its extension.
    bool all_sources_are_cuda = false;
    bool reads_c_as_cxx = false;

    [[nodiscard]] bool builds_with_nvcc() const { return tool == Tool::nvcc && step != Step::none; }
    [[nodiscard]] std::string path_of(const Entry& file) const;
};

/// Reads the files that `@FILE` and `--options-file` name, where they exist.
ToolCommand parse_tool_command(const ShellCommand& command, FileCache& files);

} // namespace cudagen
