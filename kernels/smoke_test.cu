// Proves that the compiler, the driver and the GPU work together: it runs kernels and copies on every GPU, and
// compares each value that comes back with the CPU's.
//
// Usage: smoke_test [--device N] [--max-mib N]
// Exit code: 0 passed, 1 failed, 2 wrong usage, 77 no GPU to run on (ctest shows that as skipped).
//
// It is C++98, so that old toolkits build it. `cudagen smoke` reads the "label: field, field" lines that it prints.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>

__global__ void addVectors(const float* a, const float* b, float* sum, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) sum[i] = a[i] + b[i];
}

__global__ void copyMatrix(const float* from, float* to, int size, int pitch) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < size && column < size) to[row * pitch + column] = from[row * pitch + column];
}

// The grid has two dimensions because old GPUs allow only 65,535 blocks in each.
__global__ void copyMemory(const uint4* from, uint4* to, unsigned count) {
    const unsigned i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) to[i] = from[i];
}

namespace {

enum ExitCode { Passed = 0, Failed = 1, WrongUsage = 2, NoGpu = 77 };

const size_t mebibyte = 1024 * 1024;

const char* errorName(cudaError_t status) {
#if CUDART_VERSION >= 6050
    return cudaGetErrorName(status);
#else
    return status == cudaSuccess ? "cudaSuccess" : "cudaError";
#endif
}

bool succeeded(cudaError_t status, const char* check) {
    if (status == cudaSuccess) return true;
    printf("error: %s, %d, %s, %s\n", check, static_cast<int>(status), errorName(status), cudaGetErrorString(status));
    return false;
}

// Ends the calling check, whose name is in `check`, if a CUDA call fails.
#define REQUIRE_CUDA(call)                                                                                             \
    do {                                                                                                               \
        if (!succeeded((call), check)) return false;                                                                   \
    } while (0)

#if CUDART_VERSION < 4000
#define cudaDeviceSynchronize cudaThreadSynchronize
#endif

// Owns memory on the device, or page-locked memory on the host.
template <class T> class Buffer {
public:
    Buffer() : data(0), onHost(false) {}
    ~Buffer() {
        if (onHost) cudaFreeHost(data);
        else cudaFree(data);
    }
    cudaError_t allocate(size_t bytes) { return cudaMalloc(reinterpret_cast<void**>(&data), bytes); }
    cudaError_t allocateOnHost(size_t bytes) {
        onHost = true;
        return cudaMallocHost(reinterpret_cast<void**>(&data), bytes);
    }

    T* data;

private:
    Buffer(const Buffer&);
    Buffer& operator=(const Buffer&);
    bool onHost;
};

// Keeps the shortest of several timed runs.
class Stopwatch {
public:
    Stopwatch() : begin(0), end(0), bestMilliseconds(0) {}
    ~Stopwatch() {
        if (begin) cudaEventDestroy(begin);
        if (end) cudaEventDestroy(end);
    }
    cudaError_t start() {
        cudaError_t status = begin ? cudaSuccess : cudaEventCreate(&begin);
        if (status == cudaSuccess && !end) status = cudaEventCreate(&end);
        return status == cudaSuccess ? cudaEventRecord(begin, 0) : status;
    }
    cudaError_t stop() {
        float milliseconds = 0;
        cudaError_t status = cudaEventRecord(end, 0);
        if (status == cudaSuccess) status = cudaEventSynchronize(end);
        if (status == cudaSuccess) status = cudaEventElapsedTime(&milliseconds, begin, end);
        if (bestMilliseconds <= 0 || milliseconds < bestMilliseconds) bestMilliseconds = milliseconds;
        return status;
    }
    double gigabytesPerSecond(double bytes) const { return bestMilliseconds > 0 ? bytes / bestMilliseconds / 1e6 : 0; }

private:
    Stopwatch(const Stopwatch&);
    Stopwatch& operator=(const Stopwatch&);
    cudaEvent_t begin, end;
    float bestMilliseconds;
};

template <class T> bool valuesMatch(const T* found, const T* expected, size_t count, const char* check) {
    if (memcmp(found, expected, count * sizeof(T)) == 0) return true;
    size_t i = 0;
    while (memcmp(found + i, expected + i, sizeof(T)) == 0)
        ++i;
    printf("wrong: %s, element %lu is %.10g where the CPU has %.10g\n", check, static_cast<unsigned long>(i),
           static_cast<double>(found[i]), static_cast<double>(expected[i]));
    return false;
}

bool checkVectorAdd() {
    const char* const check = "vector-add";
    const int count = 100003; // No multiple of the block size, so the last block needs its bounds check.
    const size_t bytes = count * sizeof(float);
    std::vector<float> a(count), b(count), expected(count), found(count);
    for (int i = 0; i < count; ++i) {
        // Whole numbers add exactly, whatever the floating-point options.
        a[i] = static_cast<float>(i);
        b[i] = static_cast<float>(2 * i + 1);
        expected[i] = a[i] + b[i];
    }
    Buffer<float> deviceA, deviceB, deviceSum;
    REQUIRE_CUDA(deviceA.allocate(bytes));
    REQUIRE_CUDA(deviceB.allocate(bytes));
    REQUIRE_CUDA(deviceSum.allocate(bytes));
    REQUIRE_CUDA(cudaMemcpy(deviceA.data, &a[0], bytes, cudaMemcpyHostToDevice));
    REQUIRE_CUDA(cudaMemcpy(deviceB.data, &b[0], bytes, cudaMemcpyHostToDevice));
    REQUIRE_CUDA(cudaMemset(deviceSum.data, 0, bytes));
    addVectors<<<(count + 255) / 256, 256>>>(deviceA.data, deviceB.data, deviceSum.data, count);
    // Only this call tells of a refused launch; synchronising would report success.
    REQUIRE_CUDA(cudaGetLastError());
    REQUIRE_CUDA(cudaDeviceSynchronize());
    REQUIRE_CUDA(cudaMemcpy(&found[0], deviceSum.data, bytes, cudaMemcpyDeviceToHost));
    if (!valuesMatch(&found[0], &expected[0], count, check)) return false;
    printf("pass: %s\n", check);
    return true;
}

bool checkMatrixCopy() {
    const char* const check = "matrix-copy";
    // The buffers reach as far as the grid does, so a thread that writes outside the matrix is caught.
    const int size = 1025, tile = 16, tiles = (size + tile - 1) / tile, pitch = tiles * tile;
    const size_t count = pitch * pitch, bytes = count * sizeof(float);
    std::vector<float> source(count), expected(count), found(count);
    for (int i = 0; i < pitch * pitch; ++i) {
        source[i] = static_cast<float>(i + 1);
        expected[i] = i / pitch < size && i % pitch < size ? source[i] : 0.0f;
    }
    Buffer<float> from, to;
    REQUIRE_CUDA(from.allocate(bytes));
    REQUIRE_CUDA(to.allocate(bytes));
    REQUIRE_CUDA(cudaMemcpy(from.data, &source[0], bytes, cudaMemcpyHostToDevice));
    REQUIRE_CUDA(cudaMemset(to.data, 0, bytes));
    copyMatrix<<<dim3(tiles, tiles), dim3(tile, tile)>>>(from.data, to.data, size, pitch);
    REQUIRE_CUDA(cudaGetLastError());
    REQUIRE_CUDA(cudaDeviceSynchronize());
    REQUIRE_CUDA(cudaMemcpy(&found[0], to.data, bytes, cudaMemcpyDeviceToHost));
    if (!valuesMatch(&found[0], &expected[0], count, check)) return false;
    printf("pass: %s\n", check);
    return true;
}

// Times and verifies copies. The device buffers are filled and read back in chunks, to spare the host's memory.
class CopyChecks {
public:
    // `size` is a power of two, and at least a mebibyte.
    explicit CopyChecks(size_t size) : bytes(size), chunkBytes(size < 16 * mebibyte ? size : 16 * mebibyte) {}

    bool run() {
        return checkTransfers() && checkDeviceCopy("device-to-device", false) && checkDeviceCopy("copy-kernel", true);
    }

private:
    size_t chunkWords() const { return chunkBytes / sizeof(unsigned); }
    size_t chunks() const { return bytes / chunkBytes; }

    // Makes the chunks differ, so that one in the wrong place is noticed.
    void stampPattern(size_t chunk) { pattern.data[0] = static_cast<unsigned>(chunk + 1); }

    bool holdsPattern(const unsigned* device, Stopwatch& watch, const char* check) {
        for (size_t chunk = 0; chunk < chunks(); ++chunk) {
            stampPattern(chunk);
            REQUIRE_CUDA(watch.start());
            REQUIRE_CUDA(
                cudaMemcpyAsync(found.data, device + chunk * chunkWords(), chunkBytes, cudaMemcpyDeviceToHost, 0));
            REQUIRE_CUDA(watch.stop());
            if (!valuesMatch(found.data, pattern.data, chunkWords(), check)) return false;
        }
        return true;
    }

    bool checkTransfers() {
        const char* const check = "host-to-device";
        REQUIRE_CUDA(from.allocate(bytes));
        REQUIRE_CUDA(to.allocate(bytes));
        REQUIRE_CUDA(pattern.allocateOnHost(chunkBytes));
        REQUIRE_CUDA(found.allocateOnHost(chunkBytes));
        for (size_t i = 0, count = chunkWords(); i < count; ++i)
            pattern.data[i] = static_cast<unsigned>(i) * 2654435761u;
        Stopwatch up, down;
        for (size_t chunk = 0; chunk < chunks(); ++chunk) {
            stampPattern(chunk);
            REQUIRE_CUDA(up.start());
            REQUIRE_CUDA(
                cudaMemcpyAsync(from.data + chunk * chunkWords(), pattern.data, chunkBytes, cudaMemcpyHostToDevice, 0));
            REQUIRE_CUDA(up.stop());
        }
        if (!holdsPattern(from.data, down, "device-to-host")) return false;
        printf("pass: host-to-device, %.1f GB/s\n", up.gigabytesPerSecond(static_cast<double>(chunkBytes)));
        printf("pass: device-to-host, %.1f GB/s\n", down.gigabytesPerSecond(static_cast<double>(chunkBytes)));
        return true;
    }

    cudaError_t copyOnDevice(bool withKernel) {
        if (!withKernel) return cudaMemcpyAsync(to.data, from.data, bytes, cudaMemcpyDeviceToDevice, 0);
        const unsigned count = static_cast<unsigned>(bytes / sizeof(uint4)), threads = 256, columns = 256;
        copyMemory<<<dim3(columns, count / threads / columns), threads>>>(reinterpret_cast<const uint4*>(from.data),
                                                                          reinterpret_cast<uint4*>(to.data), count);
        return cudaGetLastError();
    }

    bool checkDeviceCopy(const char* check, bool withKernel) {
        const int rounds = 4, copiesInRound = 4;
        Stopwatch copying, reading;
        REQUIRE_CUDA(cudaMemset(to.data, 0, bytes));
        for (int round = 0; round < rounds; ++round) {
            REQUIRE_CUDA(copying.start());
            for (int copy = 0; copy < copiesInRound; ++copy)
                REQUIRE_CUDA(copyOnDevice(withKernel));
            REQUIRE_CUDA(copying.stop());
        }
        if (!holdsPattern(to.data, reading, check)) return false;
        // Each byte is read once and written once.
        printf("pass: %s, %.1f GB/s\n", check,
               copying.gigabytesPerSecond(2.0 * copiesInRound * static_cast<double>(bytes)));
        return true;
    }

    size_t bytes, chunkBytes;
    Buffer<unsigned> from, to, pattern, found;
};

// What the memory's clock and bus width allow; nothing where the toolkit or the GPU does not tell.
void printPeakBandwidth(int device) {
    int kilohertz = 0, bits = 0;
#if CUDART_VERSION >= 5000
    if (cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device) != cudaSuccess ||
        cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, device) != cudaSuccess)
        static_cast<void>(cudaGetLastError()); // Or the next launch would be blamed.
#else
    static_cast<void>(device);
#endif
    if (kilohertz > 0 && bits > 0) printf("peak: %.1f GB/s\n", 2.0 * kilohertz * (bits / 8.0) / 1e6);
}

bool checkDevice(int device, size_t maxBytes) {
    const char* const check = "set-up";
    cudaDeviceProp properties;
    REQUIRE_CUDA(cudaGetDeviceProperties(&properties, device));
    printf("device: %d, %d.%d, %lu MiB, %s\n", device, properties.major, properties.minor,
           static_cast<unsigned long>(properties.totalGlobalMem / mebibyte), properties.name);
    static_cast<void>(cudaGetLastError()); // Forgets a failure of the GPU before this one.
    printPeakBandwidth(device);
    REQUIRE_CUDA(cudaSetDevice(device));
    size_t freeBytes = 0, totalBytes = 0;
    REQUIRE_CUDA(cudaMemGetInfo(&freeBytes, &totalBytes));
    // The two buffers together take at most a quarter of the free memory.
    size_t bytes = mebibyte;
    while (2 * bytes <= maxBytes && 2 * bytes <= freeBytes / 8)
        bytes *= 2;
    return checkVectorAdd() && checkMatrixCopy() && CopyChecks(bytes).run();
}

ExitCode checkDevices(int only, size_t maxBytes) {
    int driver = 0, count = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess) driver = 0;
    printf("runtime: %d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    if (driver > 0) printf("driver: %d.%d\n", driver / 1000, driver % 1000 / 10);
    const cudaError_t status = cudaGetDeviceCount(&count);
    // A missing driver gives the same error as one that is too old; only the version tells them apart.
    if (!succeeded(status, "set-up")) return driver == 0 || status == cudaErrorNoDevice ? NoGpu : Failed;
    if (count == 0) return NoGpu;
    if (only >= count) {
        printf("There is no device %d; the last is %d.\n", only, count - 1);
        return WrongUsage;
    }
    bool passed = true;
    for (int device = 0; device < count; ++device)
        if (only < 0 || only == device) passed = checkDevice(device, maxBytes) && passed;
    return passed ? Passed : Failed;
}

bool readNumber(const char* text, long& number) {
    char* end = 0;
    number = strtol(text, &end, 10);
    return end != text && *end == '\0' && number >= 0 && number <= 1024;
}

} // namespace

int main(int argc, char** argv) {
    // So that a crash or a time-out still shows how far the test came.
    setvbuf(stdout, 0, _IONBF, 0);
    long device = -1, maxMebibytes = 512;
    for (int i = 1; i < argc; i += 2) {
        long* const option = strcmp(argv[i], "--device") == 0    ? &device
                             : strcmp(argv[i], "--max-mib") == 0 ? &maxMebibytes
                                                                 : 0;
        if (!option || i + 1 == argc || !readNumber(argv[i + 1], *option)) {
            printf("Usage: %s [--device N] [--max-mib N], with N up to 1024\n", argv[0]);
            return WrongUsage;
        }
    }
    const ExitCode code = checkDevices(static_cast<int>(device), static_cast<size_t>(maxMebibytes) * mebibyte);
    if (code == Passed) printf("result: pass\n");
    if (code == Failed) printf("result: fail\n");
    if (code == NoGpu) printf("result: no-gpu\n");
    return code;
}
