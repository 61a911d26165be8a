#include "machine/descriptions.h"
#include "toolkit/drivers.h"
#include "toolkit/toolkits.h"
#include "workflows/doctor/checks.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::doctor {
namespace {

/// Prefers a toolkit that is already here.
std::string how_to_build_for(const Gpu& gpu, const Survey& survey) {
    for (const InstalledToolkit& other : survey.toolkits)
        if (other.version && nearest_toolkit(*other.version).supports(gpu.architecture))
            return fmt::format("use CUDA {}, which is installed", other.version->str());
    return advice_on_toolkit_for(gpu.architecture);
}

void check_gpu_for(const Toolkit& toolkit, const Gpu& gpu, const Survey& survey, Problems& problems) {
    if (toolkit.supports(gpu.architecture)) return;
    const std::string names = fmt::format("{} ({})", gpu.name, gpu.architecture.capability());
    if (gpu.architecture < toolkit.architectures.front()) {
        problems.push_back({"gpu-too-old", Severity::error,
                            fmt::format("CUDA {} no longer builds for {}", toolkit.version.str(), names),
                            how_to_build_for(gpu, survey)});
        return;
    }
    const bool has_machine_code = std::ranges::any_of(toolkit.architectures, [&](Architecture architecture) {
        return GpuCode::machine_code_for(architecture).runs_on(gpu.architecture);
    });
    problems.push_back({"gpu-too-new", has_machine_code ? Severity::note : Severity::warning,
                        fmt::format("CUDA {} does not know {}, which will run only {}", toolkit.version.str(), names,
                                    has_machine_code ? "code for earlier GPUs" : "programs that carry PTX"),
                        how_to_build_for(gpu, survey)});
}

} // namespace

void check_driver(const Host& host, const Survey& survey, Problems& problems) {
    using enum Driver::State;
    const Driver& driver = survey.driver;
    if (driver.state == missing && survey.has_nvidia_card)
        problems.push_back(
            {"no-driver", Severity::error, "there is an NVIDIA card, but its driver is not installed",
             host.is_windows()
                 ? "install the driver from NVIDIA"
                 : "install your distribution's NVIDIA driver; a container has to be started with --gpus all"});
    else if (driver.state == missing)
        problems.push_back(
            {"no-driver", Severity::warning,
             "there is no NVIDIA driver and no NVIDIA card, so CUDA programs cannot run here",
             "run them on a machine with an NVIDIA GPU; 'cudagen smoke --build-only' tests the build alone"});
    if (driver.state == stub)
        problems.push_back({"driver-stub", Severity::error,
                            "the toolkit's link-time stub is loaded in place of the driver",
                            "take the toolkit's 'stubs' folder out of LD_LIBRARY_PATH"});
    if (driver.state == no_device)
        problems.push_back({"no-device", Severity::error, "the driver sees no GPU", advice_on_no_device(host)});
    if (driver.state == broken)
        problems.push_back(
            {"driver-broken", Severity::error, "the driver does not work: " + driver.failure,
             "restart the machine, which a driver update needs; if that does not help, install the driver again"});
}

void check_driver_for(const InstalledToolkit& toolkit, const Host& host, const Survey& survey, Problems& problems) {
    const Version version = *toolkit.version;
    if (const auto known = survey.driver.cuda_version; known && *known < version) {
        const std::string update = advice_to_update_driver(version, host.is_windows());
        if (driver_runs(*known, version))
            problems.push_back(
                {"ptx-too-new", Severity::note,
                 fmt::format("the driver knows CUDA {}: it runs machine code from CUDA {}, but not its PTX",
                             known->str(), version.str()),
                 "build for this GPU's own architecture, or " + update});
        else
            problems.push_back({"driver-too-old", Severity::error,
                                fmt::format("the driver knows CUDA {}, and cannot run programs from CUDA {}",
                                            known->str(), version.str()),
                                fmt::format("{}, or use a toolkit up to {}", update, known->str())});
    }
    if (const Toolkit* facts = find_toolkit(version))
        for (const Gpu& gpu : survey.driver.gpus)
            check_gpu_for(*facts, gpu, survey, problems);
}

} // namespace cudagen::doctor
