#pragma once

#include "support/text/version.h"

#include <span>
#include <string>
#include <string_view>

namespace cudagen {

/// A library that is, or once was, part of the toolkit.
struct CudaLibrary {
    std::string_view name;
    Version since;
    /// The first release without it.
    Version until{99};
    /// What to link in its place once it is gone, separated by spaces; empty if nothing replaces it.
    std::string_view successors;
    /// Whether Windows toolkits ship a `_static` form of it too.
    bool static_on_windows = false;

    [[nodiscard]] bool is_in(Version toolkit) const { return since <= toolkit && toolkit < until; }
};

std::span<const CudaLibrary> cuda_libraries();

/// The bare name of a link input: "cublas" for `C:\x\cublas.lib`, `-lcublas`, `libcublas.so.12` or `CUDA::cublas`.
std::string library_name(std::string_view link_input);
/// The other way: CMake's target for a bare name, such as "CUDA::cublas".
std::string imported_cuda_target(std::string_view name);
/// Takes a bare name, also with `_static`, and ignores case. Null for what is not a toolkit library.
const CudaLibrary* find_cuda_library(std::string_view name);
/// cudart, cudart_static, cudart_hybrid, or the cudartemu of early toolkits.
bool is_cuda_runtime(std::string_view name);
/// cutil and shrUtils in all their spellings, which came with the old SDK samples and never with a toolkit.
bool is_sdk_helper_library(std::string_view name);

} // namespace cudagen
