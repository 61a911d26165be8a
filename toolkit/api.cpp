#include "toolkit/api.h"

#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

namespace cudagen {
namespace {

constexpr LibraryApi npp_part(std::string_view library) { return {"NPP", library, "npp"}; }

constexpr auto library_apis = std::to_array<LibraryApi>({
    {"cuBLASLt", "cublasLt", "cublasLt"},
    {"cuBLAS", "cublas", "cublas cusolver"},
    {"cuFFT", "cufft", "cufft"},
    {"cuRAND", "curand", "curand"},
    {"cuSPARSE", "cusparse", "cusparse cusolverSp"},
    {"cuSOLVER", "cusolver", "cusolver"},
    {"cuSOLVERMg", "cusolverMg", "cusolverMg"},
    {"nvJPEG", "nvjpeg", "nvjpeg.h"},
    {"NVRTC", "nvrtc", "nvrtc.h"},
    {"the driver API", "cuda", "cuda.h cudaGL.h cudaProfiler.h"},
    npp_part("nppc"),
    npp_part("nppial"),
    npp_part("nppicc"),
    npp_part("nppidei"),
    npp_part("nppif"),
    npp_part("nppig"),
    npp_part("nppim"),
    npp_part("nppist"),
    npp_part("nppisu"),
    npp_part("nppitc"),
    npp_part("npps"),
});

constexpr std::string_view runtime_prefixes =
    "cudaMalloc cudaFree cudaMemcpy cudaMemset cudaMemGetInfo cudaMemPrefetch cudaMemAdvise cudaHostAlloc "
    "cudaHostRegister cudaHostUnregister cudaHostGet cudaGetDevice cudaSetDevice cudaDeviceSynchronize "
    "cudaDeviceReset cudaDeviceGet cudaDeviceSet cudaThreadSynchronize cudaThreadExit cudaStreamCreate "
    "cudaStreamDestroy cudaStreamSynchronize cudaStreamQuery cudaStreamWaitEvent cudaEventCreate cudaEventDestroy "
    "cudaEventRecord cudaEventSynchronize cudaEventQuery cudaEventElapsedTime cudaGetLastError cudaPeekAtLastError "
    "cudaGetErrorString cudaGetErrorName cudaRuntimeGetVersion cudaDriverGetVersion cudaLaunchKernel cudaGraphLaunch "
    "cudaGraphicsMapResources cudaGraphicsGLRegister cudaCreateTextureObject cudaBindTexture";

constexpr std::string_view toolkit_headers =
    "builtin_types.h channel_descriptor.h cooperative_groups.h cuComplex.h cublas.h cublasLt.h cublasXt.h cublas_api.h "
    "cublas_v2.h cuda.h cudaD3D9.h cudaD3D10.h cudaD3D11.h cudaEGL.h cudaGL.h cudaProfiler.h cudaTypedefs.h "
    "cuda_bf16.h cuda_d3d9_interop.h cuda_d3d10_interop.h cuda_d3d11_interop.h cuda_device_runtime_api.h "
    "cuda_egl_interop.h cuda_fp16.h cuda_fp8.h cuda_gl_interop.h cuda_occupancy.h cuda_pipeline.h "
    "cuda_bf16.hpp cuda_fp16.hpp cuda_fp4.h cuda_fp6.h "
    "cuda_profiler_api.h cuda_runtime.h cuda_runtime_api.h cuda_surface_types.h cuda_texture_types.h cufft.h "
    "cufftXt.h cufftw.h curand.h curand_kernel.h cusolverDn.h cusolverRf.h cusolverSp.h cusparse.h cusparse_v2.h "
    "device_atomic_functions.h device_functions.h device_launch_parameters.h device_types.h driver_functions.h "
    "driver_types.h host_defines.h library_types.h math_constants.h math_functions.h mma.h npp.h nppcore.h "
    "nppdefs.h nppi.h npps.h nvJitLink.h nvjpeg.h nvrtc.h surface_functions.h texture_fetch_functions.h "
    "texture_types.h vector_functions.h vector_types.h";

// From the guards in the toolkit's sm_*.h headers, and the programming guide's table of capabilities.
constexpr auto device_features = std::to_array<DeviceFeature>({
    {"printf malloc free __ballot __syncthreads_count __syncthreads_and __syncthreads_or __threadfence_system", 20},
    {"atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd atomicOr atomicXor",
     11},
    {"__shfl __shfl_up __shfl_down __shfl_xor", 30},
    {"__ldg __funnelshift_l __funnelshift_r", 32},
    {"__hadd2 __hsub __hsub2 __hmul __hmul2 __hdiv __hneg __heq __hgt __hlt __hge __hle hexp hlog hsqrt hrsqrt",
     53,
     {12, 2}},
    {"__hfma __hfma2", 53},
    {"atomicAdd_block atomicAdd_system atomicCAS_block atomicCAS_system atomicExch_block atomicExch_system", 60},
    {"__dp4a __dp2a_lo __dp2a_hi", 61},
    {"__match_any_sync __match_all_sync __nanosleep mma_sync", 70},
    {"__reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync __reduce_xor_sync", 80},
});

/// The rest of the name after the first of the prefixes that it has.
std::optional<std::string_view> after_prefix(std::string_view name, std::string_view prefixes) {
    while (!prefixes.empty()) {
        const std::string_view prefix = prefixes.substr(0, prefixes.find(' '));
        if (name.starts_with(prefix)) return name.substr(prefix.size());
        prefixes.remove_prefix(std::min(prefix.size() + 1, prefixes.size()));
    }
    return std::nullopt;
}

} // namespace

const LibraryApi* library_of_function(std::string_view name) {
    const ApiFacts* facts = after_prefix(name, "cu npp nv") ? find_api(name) : nullptr;
    if (facts == nullptr || facts->kind != ApiFacts::Kind::function) return nullptr;
    return first_with(library_apis, facts->library, &LibraryApi::library);
}

bool is_runtime_function(std::string_view name) {
    return name.starts_with("cuda") && after_prefix(name, runtime_prefixes).has_value();
}

bool is_toolkit_header(std::string_view header) {
    static const auto listed = split_words(toolkit_headers);
    static const std::unordered_set<std::string_view> names(listed.begin(), listed.end());
    if (names.contains(header) || !template_library_of(header).empty() || header.starts_with("cooperative_groups/"))
        return true;
    // The index also has headers such as host_config.h, which a project is as likely to have.
    const ApiFacts* facts = after_prefix(header, "cu npp") && !contains(header, "/") ? find_api(header) : nullptr;
    return facts != nullptr && facts->kind == ApiFacts::Kind::header && facts->library != "cutil";
}

std::string_view template_library_of(std::string_view header) {
    if (header.starts_with("thrust/")) return "Thrust";
    if (header.starts_with("cub/")) return "CUB";
    // Projects have folders named cuda too, but their files have extensions.
    return header.starts_with("cuda/") && !contains(header, ".") ? "libcu++" : "";
}

const DeviceFeature* find_device_feature(std::string_view function) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const DeviceFeature*> index;
        for (const DeviceFeature& feature : device_features)
            for (const auto name : split_words(feature.functions))
                index.emplace(name, &feature);
        return index;
    }();
    const auto found = by_name.find(function);
    return found != by_name.end() ? found->second : nullptr;
}

} // namespace cudagen
