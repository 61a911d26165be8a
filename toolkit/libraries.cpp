#include "toolkit/libraries.h"

#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <array>

namespace cudagen {
namespace {

constexpr Version still_there{99};
constexpr std::string_view nppi_parts = "nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc";

// From CMake's FindCUDAToolkit and the file lists of Windows toolkits 8.0 and 12.6.
constexpr auto library_table = std::to_array<CudaLibrary>({
    {"cuda", {}},
    {"cudart", {}},
    {"cudart_static", {5, 5}},
    {"cudadevrt", {5, 0}},
    {"culibos", {6, 5}},
    {"cublas", {}},
    {"cublasLt", {10, 1}},
    {"cublas_device", {5, 0}, {10, 0}},
    {"cufft", {}},
    {"cufftw", {5, 5}},
    {"curand", {3, 2}},
    {"cusparse", {3, 2}},
    {"cusolver", {7, 0}},
    {"npp", {4, 0}, {5, 5}, "nppc nppi npps"},
    {"nppc", {5, 5}},
    {"npps", {5, 5}},
    {"nppi", {5, 5}, {9, 0}, nppi_parts},
    {"nppial", {8, 0}},
    {"nppicc", {8, 0}},
    {"nppicom", {8, 0}, {11, 0}},
    {"nppidei", {8, 0}},
    {"nppif", {8, 0}},
    {"nppig", {8, 0}},
    {"nppim", {8, 0}},
    {"nppist", {8, 0}},
    {"nppisu", {8, 0}},
    {"nppitc", {8, 0}},
    {"nvgraph", {8, 0}, {11, 0}},
    {"nvjpeg", {10, 0}},
    {"nvrtc", {7, 0}},
    {"nvrtc_static", {11, 5}},
    {"nvptxcompiler_static", {11, 1}},
    {"cufilt", {11, 4}},
    {"nvJitLink", {12, 0}, still_there, "", true},
    {"nvfatbin", {12, 4}, still_there, "", true},
    {"nvToolsExt", {}, {12, 9}, "nvtx3"},
});

} // namespace

std::span<const CudaLibrary> cuda_libraries() { return library_table; }

std::string library_name(std::string_view link_input) {
    std::string_view name = trim(link_input);
    if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    if (name == "CUDA::cuda_driver") return "cuda";
    if (name.starts_with("CUDA::")) return std::string(name.substr(6));
    if (name.starts_with("-l") && !name.starts_with("-l:")) return std::string(name.substr(2));
    name = paths::filename(name.starts_with("-l:") ? name.substr(3) : name);
    if (iends_with(name, ".lib")) return std::string(name.substr(0, name.size() - 4));
    const bool unix_file = name.ends_with(".a") || name.ends_with(".so") || contains(name, ".so.");
    if (!unix_file) return std::string(name);
    name = name.substr(0, name.ends_with(".a") ? name.size() - 2 : name.rfind(".so"));
    return std::string(name.starts_with("lib") ? name.substr(3) : name);
}

std::string imported_cuda_target(std::string_view name) {
    return "CUDA::" + std::string(name == "cuda" ? "cuda_driver" : name);
}

const CudaLibrary* find_cuda_library(std::string_view name) {
    const auto is_named = [&](const CudaLibrary& library) { return iequals(library.name, name); };
    if (const CudaLibrary* found = first_where(library_table, is_named)) return found;
    constexpr std::string_view ending = "_static";
    if (!iends_with(name, ending)) return nullptr;
    name.remove_suffix(ending.size());
    return iends_with(name, ending) ? nullptr : find_cuda_library(name);
}

bool is_cuda_runtime(std::string_view name) {
    return is_one_of_ignoring_case(name, {"cudart", "cudart_static", "cudart_hybrid", "cudartemu"});
}

bool is_sdk_helper_library(std::string_view name) {
    for (const std::string_view base : {"cutil", "shrutils"})
        if (istarts_with(name, base))
            return is_one_of_ignoring_case(name.substr(base.size()), {"32", "64", "32d", "64d", "_i386", "_x86_64"});
    return false;
}

} // namespace cudagen
