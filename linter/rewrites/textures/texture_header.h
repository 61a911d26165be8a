#pragma once

#include <string_view>

namespace cudagen::rewrites {

/// The header that a project gains, which holds all that takes the place of references.
inline constexpr std::string_view texture_header_name = "texture_objects.cuh";
inline constexpr std::string_view texture_header_text =
    R"cu(// Texture and surface objects for code that used references, which CUDA 12 removed. Needs C++11.
//
//     static __constant__ TypedTexture<float, 2> image;
//
//     textureModes(image).filterMode = cudaFilterModeLinear;    // on the host
//     bindTextureObjectToArray(image, array);
//     float value = tex2D(image, x, y);                         // in a kernel
//
// Binding and unbinding wait for the GPU, since a kernel that is still running may use the old object.
#if !defined(TEXTURE_OBJECTS_CUH) && defined(__CUDACC__)
#define TEXTURE_OBJECTS_CUH

#include <cuda_runtime.h>
#include <limits.h>
#include <string.h>

extern "C++" {

struct TextureModes : cudaTextureDesc {
    cudaChannelFormatDesc channelDesc;
};

// A texture object that knows its type. Each GPU's copy of the variable holds an object and the modes that it was
// made with. The host's copy holds the modes for the next one.
template <class Element, int shape = cudaTextureType1D, cudaTextureReadMode readMode = cudaReadModeElementType>
struct TypedTexture {
    cudaTextureObject_t object;
    bool hasModes;
    TextureModes modes;
};

// Until they are set, the modes are those of a reference: unnormalized coordinates, nearest point, clamped edges.
template <class Element, int shape, cudaTextureReadMode readMode>
TextureModes textureModes(const TypedTexture<Element, shape, readMode>& tex) {
    if (tex.hasModes) return tex.modes;
    TextureModes modes = TextureModes();
    modes.addressMode[0] = modes.addressMode[1] = modes.addressMode[2] = cudaAddressModeClamp;
    modes.readMode = readMode;
    modes.channelDesc = cudaCreateChannelDesc<Element>();
    return modes;
}

// A change takes effect at the next binding, or at updateTextureObject().
template <class Element, int shape, cudaTextureReadMode readMode>
TextureModes& textureModes(TypedTexture<Element, shape, readMode>& tex) {
    if (!tex.hasModes) {
        tex.modes = textureModes(static_cast<const TypedTexture<Element, shape, readMode>&>(tex));
        tex.hasModes = true;
    }
    return tex.modes;
}

template <class Texture>
bool setTextureModes(Texture& tex, int normalizedCoords, cudaTextureFilterMode filterMode = cudaFilterModePoint,
                     cudaTextureAddressMode addressMode = cudaAddressModeClamp) {
    TextureModes& modes = textureModes(tex);
    modes.normalizedCoords = normalizedCoords;
    modes.filterMode = filterMode;
    modes.addressMode[0] = modes.addressMode[1] = modes.addressMode[2] = addressMode;
    return true;
}

// Sets the GPU's copy of the variable, and destroys the object that was there.
template <class Variable, class Object>
cudaError_t replaceDeviceObject(const Variable& variable, Variable value, cudaError_t(CUDARTAPI* destroy)(Object)) {
    Object old = 0;
    cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess) status = cudaMemcpyFromSymbol(&old, variable, sizeof old);
    if (status == cudaSuccess) status = cudaMemcpyToSymbol(variable, &value, sizeof value);
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    return status == cudaSuccess && old != 0 ? destroy(old) : status;
}

template <class Texture> cudaError_t unbindTextureObject(const Texture& tex) {
    return replaceDeviceObject(tex, Texture(), cudaDestroyTextureObject);
}

template <class Texture> cudaError_t bindTextureObjectToResource(const Texture& tex, const cudaResourceDesc& resource) {
    Texture bound = {0, true, textureModes(tex)};
    const cudaError_t status = cudaCreateTextureObject(&bound.object, &resource, &bound.modes, NULL);
    return status == cudaSuccess ? replaceDeviceObject(tex, bound, cudaDestroyTextureObject) : status;
}

// Applies changed modes to a texture that is bound already.
template <class Texture> cudaError_t updateTextureObject(const Texture& tex) {
    const TextureModes modes = textureModes(tex);
    Texture bound = Texture();
    cudaError_t status = cudaMemcpyFromSymbol(&bound, tex, sizeof bound);
    if (status != cudaSuccess || bound.object == 0 || memcmp(&bound.modes, &modes, sizeof modes) == 0) return status;
    const bool hadError = cudaPeekAtLastError() != cudaSuccess;
    cudaResourceDesc resource;
    status = cudaGetTextureObjectResourceDesc(&resource, bound.object);
    if (status == cudaSuccess) status = bindTextureObjectToResource(tex, resource);
    if (status != cudaErrorInvalidValue) return status;
    // Its memory was freed without unbinding, so the modes are meant for the next binding.
    if (!hadError) cudaGetLastError();
    return cudaSuccess;
}

inline size_t textureLimit(cudaDeviceAttr limit) {
    int device = 0;
    int value = 1;
    if (cudaGetDevice(&device) == cudaSuccess) cudaDeviceGetAttribute(&value, limit, device);
    return static_cast<size_t>(value);
}

// A texture starts at an aligned address. *offset is told how many bytes before the data that is.
inline void* alignedTextureStart(const void* data, size_t* offset) {
    const size_t address = reinterpret_cast<size_t>(data);
    if (offset != NULL) *offset = address % textureLimit(cudaDevAttrTextureAlignment);
    return reinterpret_cast<void*>(offset != NULL ? address - *offset : address);
}

template <class Texture>
cudaError_t bindTextureObject(size_t* offset, const Texture& tex, const void* data, const cudaChannelFormatDesc& format,
                              size_t bytes = UINT_MAX) {
    const size_t elementBytes = static_cast<size_t>(format.x + format.y + format.z + format.w) / 8;
    const size_t mostBytes = textureLimit(cudaDevAttrMaxTexture1DLinearWidth) * elementBytes;
    if (offset != NULL) *offset = 0;
    if (data == NULL || bytes == 0) return unbindTextureObject(tex);
    cudaResourceDesc resource = cudaResourceDesc();
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = alignedTextureStart(data, offset);
    resource.res.linear.desc = format;
    resource.res.linear.sizeInBytes = bytes + (offset != NULL ? *offset : 0);
    if (bytes == UINT_MAX && mostBytes < bytes) resource.res.linear.sizeInBytes = mostBytes;
    return bindTextureObjectToResource(tex, resource);
}

template <class Texture>
cudaError_t bindTextureObject(size_t* offset, const Texture& tex, const void* data, size_t bytes = UINT_MAX) {
    return bindTextureObject(offset, tex, data, textureModes(tex).channelDesc, bytes);
}

template <class Texture>
cudaError_t bindTextureObject2D(size_t* offset, const Texture& tex, const void* data,
                                const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
    const size_t elementBits = static_cast<size_t>(format.x + format.y + format.z + format.w);
    cudaResourceDesc resource = cudaResourceDesc();
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = alignedTextureStart(data, offset);
    resource.res.pitch2D.desc = format;
    resource.res.pitch2D.width = width + (offset != NULL && elementBits != 0 ? *offset * 8 / elementBits : 0);
    resource.res.pitch2D.height = height;
    resource.res.pitch2D.pitchInBytes = pitch;
    return bindTextureObjectToResource(tex, resource);
}

template <class Texture>
cudaError_t bindTextureObject2D(size_t* offset, const Texture& tex, const void* data, size_t width, size_t height,
                                size_t pitch) {
    return bindTextureObject2D(offset, tex, data, textureModes(tex).channelDesc, width, height, pitch);
}

inline cudaResourceDesc resourceOfArray(cudaArray_const_t array) {
    cudaResourceDesc resource = cudaResourceDesc();
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = const_cast<cudaArray_t>(array);
    return resource;
}

// An array knows its format, so these three need none.
template <class Texture>
cudaError_t bindTextureObjectToArray(const Texture& tex, cudaArray_const_t array,
                                     const cudaChannelFormatDesc& = cudaChannelFormatDesc()) {
    return bindTextureObjectToResource(tex, resourceOfArray(array));
}

template <class Texture>
cudaError_t bindTextureObjectToMipmappedArray(const Texture& tex, cudaMipmappedArray_const_t array,
                                              const cudaChannelFormatDesc& = cudaChannelFormatDesc()) {
    cudaResourceDesc resource = cudaResourceDesc();
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(array);
    return bindTextureObjectToResource(tex, resource);
}

inline cudaError_t bindSurfaceObjectToArray(const cudaSurfaceObject_t& surf, cudaArray_const_t array,
                                            const cudaChannelFormatDesc& = cudaChannelFormatDesc()) {
    const cudaResourceDesc resource = resourceOfArray(array);
    cudaSurfaceObject_t object = 0;
    const cudaError_t status = cudaCreateSurfaceObject(&object, &resource);
    return status == cudaSuccess ? replaceDeviceObject(surf, object, cudaDestroySurfaceObject) : status;
}

// What a fetch and a gather give for each type of element. Normalized integers are read as floats.
template <class Element, cudaTextureReadMode readMode> struct TexelOf {
    typedef Element Fetched;
    typedef Element Gathered;
};

#define DEFINE_TEXEL(Element, Four, Normalized)                        \
    template <> struct TexelOf<Element, cudaReadModeElementType> {     \
        typedef Element Fetched;                                       \
        typedef Four Gathered;                                         \
    };                                                                 \
    template <> struct TexelOf<Element, cudaReadModeNormalizedFloat> { \
        typedef Normalized Fetched;                                    \
        typedef float4 Gathered;                                       \
    };
#define DEFINE_TEXELS(Scalar, Vector)          \
    DEFINE_TEXEL(Scalar, Vector##4, float)     \
    DEFINE_TEXEL(Vector##1, Vector##4, float1) \
    DEFINE_TEXEL(Vector##2, Vector##4, float2) \
    DEFINE_TEXEL(Vector##4, Vector##4, float4)
DEFINE_TEXEL(char, char4, float)
DEFINE_TEXELS(signed char, char)
DEFINE_TEXELS(unsigned char, uchar)
DEFINE_TEXELS(short, short)
DEFINE_TEXELS(unsigned short, ushort)
DEFINE_TEXELS(int, int)
DEFINE_TEXELS(unsigned int, uint)
DEFINE_TEXELS(float, float)
#undef DEFINE_TEXELS
#undef DEFINE_TEXEL

// CUDA's functions for fetching, which now need not be told the type.
#define DEFINE_FETCH(fetch, Result)                                                         \
    template <class Element, int shape, cudaTextureReadMode readMode, class... Coordinates> \
    __device__ __forceinline__ typename TexelOf<Element, readMode>::Result fetch(           \
        const TypedTexture<Element, shape, readMode>& tex, Coordinates... coordinates) {    \
        return fetch<typename TexelOf<Element, readMode>::Result>(tex.object, coordinates...); \
    }
#define DEFINE_FETCHES(fetch) \
    DEFINE_FETCH(fetch, Fetched) DEFINE_FETCH(fetch##Lod, Fetched) DEFINE_FETCH(fetch##Grad, Fetched)
DEFINE_FETCH(tex1Dfetch, Fetched)
DEFINE_FETCH(tex2Dgather, Gathered)
DEFINE_FETCHES(tex1D)
DEFINE_FETCHES(tex2D)
DEFINE_FETCHES(tex3D)
DEFINE_FETCHES(tex1DLayered)
DEFINE_FETCHES(tex2DLayered)
DEFINE_FETCHES(texCubemap)
DEFINE_FETCHES(texCubemapLayered)
#undef DEFINE_FETCHES
#undef DEFINE_FETCH

} // extern "C++"

#endif
)cu";

} // namespace cudagen::rewrites
