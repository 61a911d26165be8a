#include "toolkit/removed_api.h"
#include "support/strings.h"

#include <array>
#include <unordered_map>

namespace cudagen {
namespace {

constexpr Version cuda_5{5, 0};
constexpr Version cuda_12{12, 0};
constexpr Version cuda_13{13, 0};

constexpr RemovedApi dropped(std::string_view name, Version version, std::string_view advice) {
    return {name, RemovedApi::Kind::name, version, advice};
}
constexpr RemovedApi renamed(std::string_view name, std::string_view successor) {
    return {name, RemovedApi::Kind::name, cuda_13, "", successor};
}
constexpr RemovedApi dropped_property(std::string_view name, std::string_view advice) {
    return {name, RemovedApi::Kind::device_property, cuda_13, advice};
}
constexpr RemovedApi now_attribute(std::string_view name, std::string_view attribute) {
    return {name, RemovedApi::Kind::device_property, cuda_13, "", attribute};
}
constexpr RemovedApi changed_signature(std::string_view name, int old_arguments, std::string_view advice,
                                       std::size_t device_argument = 0) {
    return {name, RemovedApi::Kind::signature, cuda_13, advice, "", old_arguments, device_argument};
}
constexpr RemovedApi dropped_header(std::string_view name, Version version, std::string_view advice) {
    return {name, RemovedApi::Kind::header, version, advice};
}
constexpr RemovedApi nvtx_header(std::string_view successor) {
    return {successor.substr(successor.find('/') + 1), RemovedApi::Kind::header, {12, 9}, "", successor};
}

constexpr std::string_view use_texture_objects = "use a texture object, made by cudaCreateTextureObject";
constexpr std::string_view use_surface_objects = "use a surface object, made by cudaCreateSurfaceObject";
constexpr std::string_view use_own_checks = "check errors with a macro of your own, and time with CUDA events";
constexpr std::string_view launch_on_each = "call cudaLaunchCooperativeKernel for each device";
constexpr std::string_view pass_edge_data = "pass nullptr for the edge data, before the count";
constexpr std::string_view use_synchronizing_form =
    "add _sync to its name, and pass the mask of the threads that take part";
constexpr std::string_view include_runtime = "include cuda_runtime.h instead";

// The rows for 13.0 are the difference between the headers of 12.9 and 13.0, less versioned aliases such as
// cudaEventElapsedTime_v2. tests/e2e/test_sources.py checks the table against both. The shuffles without
// _sync went with the last architectures that had them.
constexpr auto removed_api_table = std::to_array<RemovedApi>({
    dropped_header("cutil.h", cuda_5, use_own_checks),
    dropped_header("cutil_inline.h", cuda_5, use_own_checks),
    dropped_header("cutil_inline_runtime.h", cuda_5, use_own_checks),
    dropped_header("cutil_gl_inline.h", cuda_5, use_own_checks),
    dropped_header("cutil_math.h", cuda_5, "copy helper_math.h from NVIDIA's samples into the project"),
    dropped_header("shrUtils.h", cuda_5, use_own_checks),
    nvtx_header("nvtx3/nvToolsExt.h"),
    nvtx_header("nvtx3/nvToolsExtCuda.h"),
    nvtx_header("nvtx3/nvToolsExtCudaRt.h"),
    nvtx_header("nvtx3/nvToolsExtOpenCL.h"),
    nvtx_header("nvtx3/nvToolsExtSync.h"),

    {"texture", RemovedApi::Kind::reference_type, cuda_12, use_texture_objects},
    {"surface", RemovedApi::Kind::reference_type, cuda_12, use_surface_objects},
    dropped("cudaBindTexture", cuda_12, use_texture_objects),
    dropped("cudaBindTexture2D", cuda_12, use_texture_objects),
    dropped("cudaBindTextureToArray", cuda_12, use_texture_objects),
    dropped("cudaBindTextureToMipmappedArray", cuda_12, use_texture_objects),
    dropped("cudaUnbindTexture", cuda_12, use_texture_objects),
    dropped("cudaGetTextureReference", cuda_12, use_texture_objects),
    dropped("cudaGetTextureAlignmentOffset", cuda_12, use_texture_objects),
    dropped("cudaBindSurfaceToArray", cuda_12, use_surface_objects),
    dropped("cudaGetSurfaceReference", cuda_12, use_surface_objects),

    renamed("cudaThreadSynchronize", "cudaDeviceSynchronize"),
    renamed("cudaThreadExit", "cudaDeviceReset"),
    renamed("cudaThreadGetLimit", "cudaDeviceGetLimit"),
    renamed("cudaThreadSetLimit", "cudaDeviceSetLimit"),
    renamed("cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"),
    renamed("cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"),
    renamed("cudaDevAttrMaxTimelineSemaphoreInteropSupported", "cudaDevAttrTimelineSemaphoreInteropSupported"),
    dropped("cudaSetDoubleForDevice", cuda_13, "delete the call; every GPU has doubles"),
    dropped("cudaSetDoubleForHost", cuda_13, "delete the call; every GPU has doubles"),
    dropped("cudaLaunchCooperativeKernelMultiDevice", cuda_13, launch_on_each),
    dropped("cudaLaunchParams", cuda_13, launch_on_each),
    dropped("cudaCooperativeLaunchMultiDeviceNoPreSync", cuda_13, launch_on_each),
    dropped("cudaCooperativeLaunchMultiDeviceNoPostSync", cuda_13, launch_on_each),
    dropped("cudaDevAttrCooperativeMultiDeviceLaunch", cuda_13, launch_on_each),
    dropped("cudaCGScopeMultiGrid", cuda_13, launch_on_each),
    now_attribute("clockRate", "cudaDevAttrClockRate"),
    now_attribute("memoryClockRate", "cudaDevAttrMemoryClockRate"),
    now_attribute("computeMode", "cudaDevAttrComputeMode"),
    now_attribute("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"),
    now_attribute("singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"),
    dropped_property("deviceOverlap", "test asyncEngineCount"),
    dropped_property("maxTexture1DLinear", "call cudaDeviceGetTexture1DLinearMaxWidth"),
    dropped_property("cooperativeMultiDeviceLaunch", launch_on_each),
    changed_signature("cuCtxCreate", 3, "pass nullptr for the creation parameters, after the context"),
    changed_signature("cudaMemPrefetchAsync", 3, "pass a cudaMemLocation and flags in the place of the device", 2),
    changed_signature("cudaMemAdvise", -1, "pass a cudaMemLocation in the place of the device", 3),
    changed_signature("cudaGraphAddDependencies", 4, pass_edge_data),
    changed_signature("cudaGraphRemoveDependencies", 4, pass_edge_data),
    changed_signature("cudaGraphGetEdges", 4, pass_edge_data),
    changed_signature("cudaGraphNodeGetDependencies", 3, pass_edge_data),
    changed_signature("cudaGraphNodeGetDependentNodes", 3, pass_edge_data),
    changed_signature("cudaGraphAddNode", 5, pass_edge_data),
    changed_signature("cuGraphAddDependencies", 4, pass_edge_data),
    changed_signature("cuGraphRemoveDependencies", 4, pass_edge_data),
    changed_signature("cuGraphGetEdges", 4, pass_edge_data),
    changed_signature("cuGraphNodeGetDependencies", 3, pass_edge_data),
    changed_signature("cuGraphNodeGetDependentNodes", 3, pass_edge_data),
    changed_signature("cuGraphAddNode", 5, pass_edge_data),
    dropped("__shfl", cuda_13, use_synchronizing_form),
    dropped("__shfl_up", cuda_13, use_synchronizing_form),
    dropped("__shfl_down", cuda_13, use_synchronizing_form),
    dropped("__shfl_xor", cuda_13, use_synchronizing_form),
    dropped_header("cuda_texture_types.h", cuda_13, include_runtime),
    dropped_header("cuda_surface_types.h", cuda_13, include_runtime),
    dropped_header("texture_fetch_functions.h", cuda_13, include_runtime),
    dropped_header("surface_functions.h", cuda_13, include_runtime),
});

} // namespace

std::span<const RemovedApi> removed_apis() { return removed_api_table; }

const RemovedApi* find_removed_api(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const RemovedApi*, StringHash> index;
        for (const RemovedApi& api : removed_apis())
            index.emplace(api.name, &api);
        return index;
    }();
    const auto found = by_name.find(name);
    return found != by_name.end() ? found->second : nullptr;
}

} // namespace cudagen
