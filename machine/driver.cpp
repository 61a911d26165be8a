#include "machine/driver.h"

#include "support/collections.h"
#include "support/system/environment.h"
#include "support/system/shared_library.h"

#include <fmt/core.h>

#include <array>
#include <future>
#include <thread>

namespace cudagen {
namespace {

// Numbers from cuda.h, which NVIDIA keeps stable.
constexpr int driver_error_stub_library = 34;
constexpr int driver_error_no_device = 100;
constexpr int attribute_capability_major = 75;
constexpr int attribute_capability_minor = 76;

/// Calls a function of the driver, and returns its status: 0 for success.
template <class... Arguments> int call_driver(const SharedLibrary& library, const char* name, Arguments... arguments) {
    constexpr int not_found = 500;
    const auto function = library.function<int(Arguments...)>(name);
    return function != nullptr ? function(arguments...) : not_found;
}

std::string driver_release() {
    const SharedLibrary nvml(on_windows ? "nvml.dll" : "libnvidia-ml.so.1");
    if (call_driver(nvml, "nvmlInit_v2") != 0) return {};
    std::array<char, 96> text{};
    call_driver(nvml, "nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size() - 1));
    call_driver(nvml, "nvmlShutdown");
    return text.data();
}

std::optional<Gpu> query_gpu(const SharedLibrary& cuda, int index) {
    int device = 0;
    int major = 0;
    int minor = 0;
    if (call_driver(cuda, "cuDeviceGet", &device, index) != 0 ||
        call_driver(cuda, "cuDeviceGetAttribute", &major, attribute_capability_major, device) != 0 ||
        call_driver(cuda, "cuDeviceGetAttribute", &minor, attribute_capability_minor, device) != 0)
        return std::nullopt;
    std::array<char, 256> name{};
    std::size_t bytes = 0;
    call_driver(cuda, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
    call_driver(cuda, "cuDeviceTotalMem_v2", &bytes, device);
    return Gpu{index, name.data(), {major * 10 + minor}, bytes >> 20};
}

Driver ask_driver() {
    const SharedLibrary cuda(on_windows ? "nvcuda.dll" : "libcuda.so.1");
    if (!cuda.is_loaded()) return {};
    int count = 0;
    int status = call_driver(cuda, "cuInit", 0U);
    if (status == driver_error_stub_library) return {.state = Driver::State::stub};
    if (status == 0) status = call_driver(cuda, "cuDeviceGetCount", &count);

    Driver driver{.version = driver_release()};
    if (int number = 0; call_driver(cuda, "cuDriverGetVersion", &number) == 0 && number > 0)
        driver.cuda_version = Version{number / 1000, number % 1000 / 10};
    if (status != 0 && status != driver_error_no_device) {
        const char* name = nullptr;
        call_driver(cuda, "cuGetErrorName", status, &name);
        driver.state = Driver::State::broken;
        driver.failure = name != nullptr ? name : fmt::format("error {}", status);
        return driver;
    }
    for (int index = 0; index < count; ++index)
        if (auto gpu = query_gpu(cuda, index)) driver.gpus.push_back(std::move(*gpu));
    driver.state = driver.gpus.empty() ? Driver::State::no_device : Driver::State::working;
    return driver;
}

} // namespace

Driver query_driver() {
    // Waking several GPUs takes seconds. A call that hangs cannot be cancelled, so its thread is left behind.
    constexpr std::chrono::seconds patience(20);
    std::packaged_task<Driver()> task(ask_driver);
    auto answer = task.get_future();
    std::thread(std::move(task)).detach();
    if (answer.wait_for(patience) == std::future_status::ready) return answer.get();
    return {.state = Driver::State::broken, .failure = fmt::format("no answer within {} s", patience.count())};
}

void add_wanted(const std::vector<Gpu>& gpus, std::vector<WantedGpu>& wanted) {
    for (const Gpu& gpu : gpus)
        if (!has_item(wanted, gpu.architecture, &WantedGpu::architecture))
            wanted.push_back({gpu.architecture, gpu.name});
}

} // namespace cudagen
