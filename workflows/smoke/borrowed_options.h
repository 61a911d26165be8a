#pragma once

#include <string>
#include <vector>

namespace cudagen::smoke {

struct BorrowedOptions {
    std::vector<std::string> kept;
    std::vector<std::string> left_out;
    /// The value of `-ccbin`, which is never among those kept.
    std::string host_compiler;
};

/// Sorts the options of a source's nvcc_command() into those that the smoke test is built with and the rest.
/// Architectures and what names the source or its output are in neither list.
///
/// A project is not trusted, and nvcc pastes its options into shell commands. So only options from a fixed list
/// are kept, none of which names a file or a program, and only with values that mean nothing to a shell.
BorrowedOptions borrow_options(const std::vector<std::string>& command, bool windows);

} // namespace cudagen::smoke
