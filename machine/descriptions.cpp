#include "machine/descriptions.h"

#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <array>

namespace cudagen {

std::string describe(const Driver& driver) {
    if (driver.state == Driver::State::missing) return "none";
    if (driver.state == Driver::State::stub) return "none, only the toolkit's stub";
    std::string text = driver.version.empty() ? "installed" : driver.version;
    if (driver.cuda_version) text += ", for CUDA up to " + driver.cuda_version->str();
    return driver.failure.empty() ? text : fmt::format("{}, not working: {}", text, driver.failure);
}

std::string describe(const Gpu& gpu) {
    return fmt::format("{}, capability {}, {} MiB", gpu.name, gpu.architecture.capability(), gpu.memory_mib);
}

Json to_json(const Driver& driver) {
    constexpr std::array<std::string_view, 5> states{"working", "missing", "no-device", "stub", "broken"};
    return Json::object()
        .set("state", states.at(static_cast<std::size_t>(driver.state)))
        .set("version", text_or_null(driver.version))
        .set("cuda", to_json(driver.cuda_version))
        .set("failure", text_or_null(driver.failure));
}

Json to_json(const Gpu& gpu) {
    return Json::object()
        .set("device", gpu.index)
        .set("name", gpu.name)
        .set("capability", gpu.architecture.capability())
        .set("memory_mib", gpu.memory_mib);
}

Json to_json(const InstalledToolkit& toolkit) {
    return Json::object()
        .set("version", to_json(toolkit.version))
        .set("release", text_or_null(toolkit.release))
        .set("nvcc", toolkit.nvcc)
        .set("found_by", toolkit.found_by)
        .set("failure", text_or_null(toolkit.failure));
}

Json to_json(const std::optional<Version>& version) { return version ? Json(version->str()) : Json(); }

std::string advice_on_toolkit_for(Architecture gpu) {
    const auto range = toolkits_supporting(gpu);
    if (!range) return "install the newest CUDA toolkit";
    if (range->last == newest_toolkit().version) return fmt::format("install CUDA {} or later", range->first.str());
    return fmt::format("install CUDA {}, the last that builds for it", range->last.str());
}

std::string advice_on_no_device(const Host& host) {
    if (host.variables().contains("CUDA_VISIBLE_DEVICES"))
        return fmt::format("CUDA_VISIBLE_DEVICES is '{}', which hides every GPU; unset it",
                           host.variable("CUDA_VISIBLE_DEVICES"));
    return "check that nvidia-smi lists the card; a container has to be started with --gpus all";
}

} // namespace cudagen
