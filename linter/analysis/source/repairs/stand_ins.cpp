#include "linter/analysis/source/repairs/stand_ins.h"

#include "support/collections.h"

#include <fmt/core.h>

namespace cudagen::source {
namespace {

/// For a name that version 3 of Thrust or CUB has dropped. The new form needs `header`.
StandIn by_version(std::string_view replaces, std::string_view name, std::string_view header, std::string_view new_form,
                   std::string_view old_form) {
    const std::string_view version = replaces.starts_with("cub") ? "CUB_VERSION" : "THRUST_VERSION";
    return {replaces, name, version,
            fmt::format("#if {} >= 300000\n#include <{}>\n{}\n#else\n{}\n#endif", version, header, new_form, old_form)};
}

StandIn cub_operator(std::string_view replaces, std::string_view name, std::string_view header,
                     std::string_view successor) {
    return by_version(replaces, name, header, fmt::format("typedef {} {};", successor, name),
                      fmt::format("typedef {} {};", replaces, name));
}

} // namespace

const StandIn* find_stand_in(std::string_view name) {
    // tests/e2e/test_upgrade.py compiles each of these with an old and a new toolkit.
    static const std::vector<StandIn> stand_ins{
        {"cudaMemPrefetchAsync", "prefetch_to_device", "CUDART_VERSION", R"(
// From CUDA 13 on, cudaMemPrefetchAsync takes a location in the place of a device.
static inline cudaError_t prefetch_to_device(const void* memory, size_t bytes, int device, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    struct cudaMemLocation location;
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device;
    return cudaMemPrefetchAsync(memory, bytes, location, 0, stream);
#else
    return cudaMemPrefetchAsync(memory, bytes, device, stream);
#endif
})",
         4},
        {"cudaMemAdvise", "advise_for_device", "CUDART_VERSION", R"(
// From CUDA 13 on, cudaMemAdvise takes a location in the place of a device.
static inline cudaError_t advise_for_device(const void* memory, size_t bytes, enum cudaMemoryAdvise advice, int device) {
#if CUDART_VERSION >= 13000
    struct cudaMemLocation location;
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device;
    return cudaMemAdvise(memory, bytes, advice, location);
#else
    return cudaMemAdvise(memory, bytes, advice, device);
#endif
})",
         4},
        {"cuMemPrefetchAsync", "cu_prefetch_to_device", "CUDA_VERSION", R"(
// From CUDA 13 on, cuMemPrefetchAsync takes a location in the place of a device.
static inline CUresult cu_prefetch_to_device(CUdeviceptr memory, size_t bytes, CUdevice device, CUstream stream) {
#if CUDA_VERSION >= 13000
    CUmemLocation location;
    location.type = device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device;
    return cuMemPrefetchAsync(memory, bytes, location, 0, stream);
#else
    return cuMemPrefetchAsync(memory, bytes, device, stream);
#endif
})",
         4},
        {"cuMemAdvise", "cu_advise_for_device", "CUDA_VERSION", R"(
// From CUDA 13 on, cuMemAdvise takes a location in the place of a device.
static inline CUresult cu_advise_for_device(CUdeviceptr memory, size_t bytes, CUmem_advise advice, CUdevice device) {
#if CUDA_VERSION >= 13000
    CUmemLocation location;
    location.type = device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device;
    return cuMemAdvise(memory, bytes, advice, location);
#else
    return cuMemAdvise(memory, bytes, advice, device);
#endif
})",
         4},
        {"thrust::identity", "ThrustIdentity", "THRUST_VERSION", R"(
// Thrust 3 has no thrust::identity. Unlike cuda::std::identity, this one converts to T.
template <class T> struct ThrustIdentity {
    typedef T result_type;
    __host__ __device__ T operator()(const T& value) const { return value; }
};)"},
        by_version("thrust::optional", "ThrustOptional", "cuda/std/optional",
                   "template <class T> using ThrustOptional = ::cuda::std::optional<T>;",
                   "template <class T> using ThrustOptional = thrust::optional<T>;"),
        by_version("thrust::nullopt", "THRUST_NULLOPT", "cuda/std/optional",
                   "#define THRUST_NULLOPT ::cuda::std::nullopt", "#define THRUST_NULLOPT thrust::nullopt"),
        cub_operator("cub::Max", "CubMaximum", "cuda/functional", "::cuda::maximum<>"),
        cub_operator("cub::Min", "CubMinimum", "cuda/functional", "::cuda::minimum<>"),
        cub_operator("cub::Sum", "CubSum", "cuda/std/functional", "::cuda::std::plus<>"),
        cub_operator("cub::Equality", "CubEquality", "cuda/std/functional", "::cuda::std::equal_to<>"),
        cub_operator("cub::Inequality", "CubInequality", "cuda/std/functional", "::cuda::std::not_equal_to<>"),
        by_version("cub::CountingInputIterator", "CubCountingIterator", "thrust/iterator/counting_iterator.h",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubCountingIterator = thrust::counting_iterator<Value>;",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubCountingIterator = cub::CountingInputIterator<Value, Offset>;"),
        by_version("cub::ConstantInputIterator", "CubConstantIterator", "thrust/iterator/constant_iterator.h",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubConstantIterator = thrust::constant_iterator<Value>;",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubConstantIterator = cub::ConstantInputIterator<Value, Offset>;"),
        by_version("cub::TransformInputIterator", "CubTransformIterator", "thrust/iterator/transform_iterator.h",
                   "template <class Value, class Operation, class Input, class Offset = ptrdiff_t>\n"
                   "using CubTransformIterator = thrust::transform_iterator<Operation, Input, Value, Value>;",
                   "template <class Value, class Operation, class Input, class Offset = ptrdiff_t>\n"
                   "using CubTransformIterator = cub::TransformInputIterator<Value, Operation, Input, Offset>;"),
        by_version("cub::DiscardOutputIterator", "CubDiscardIterator", "thrust/iterator/discard_iterator.h",
                   "template <class Offset = ptrdiff_t> using CubDiscardIterator = thrust::discard_iterator<>;",
                   "template <class Offset = ptrdiff_t> "
                   "using CubDiscardIterator = cub::DiscardOutputIterator<Offset>;"),
        {"cub::LaneId", "cub_lane_id", "CUB_VERSION", R"(
// CUB 3 has no cub::LaneId.
static __device__ __forceinline__ unsigned int cub_lane_id() {
    unsigned int lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
})"},
        {"cub::CTA_SYNC", "__syncthreads"},
        {"cub::CTA_SYNC_AND", "__syncthreads_and"},
        {"cub::CTA_SYNC_OR", "__syncthreads_or"},
        {"cub::WARP_SYNC", "__syncwarp"},
        {"CUB_MAX", "CUB_MAX", "CUB_VERSION", "#ifndef CUB_MAX\n#define CUB_MAX(a, b) ((a) < (b) ? (b) : (a))\n#endif"},
        {"CUB_MIN", "CUB_MIN", "CUB_VERSION", "#ifndef CUB_MIN\n#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))\n#endif"},
    };
    return first_with(stand_ins, name, &StandIn::replaces);
}

} // namespace cudagen::source
