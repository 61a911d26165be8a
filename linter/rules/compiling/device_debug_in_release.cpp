#include "linter/context.h"
#include "support/text/strings.h"

namespace cudagen::rules::device_debug_in_release {
namespace {

void check(RuleContext& context) {
    // Many old Debug configurations never turned the optimiser off, and -G belongs there all the same.
    if (!context.configuration.optimised.is(true) || icontains(context.configuration.name, "debug")) return;
    for (const TargetSource& cuda : context.cuda_settings()) {
        const Setting<bool>& debug = cuda.options.device_debug;
        if (!debug.is(true) || !debug.origin.is_written()) continue;
        context
            .report(Severity::warning, debug.origin.span, "",
                    "device debugging (-G) is on in an optimised configuration")
            .causes("kernels will be compiled without optimisation, and often run many times slower")
            .advise("turn it off here; -lineinfo is enough for a profiler")
            .fix_by_setting(cuda.target, Intent::Subject::device_debug, "false", debug.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "device-debug-in-release",
    .code = "CG605",
    .severity = Severity::warning,
    .fix = FixSafety::safe,
    .summary = "An optimised configuration compiles its kernels with -G",
    .explanation = R"(
`-G` (`GPUDebugInfo`) turns off nearly all optimisation of device code. Nothing fails, but the Release build is as
slow as Debug.

The rule is silent for `-g`, which concerns host code, with `-dopt=on`, and behind a switch that is off by default.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <GPUDebugInfo>true</GPUDebugInfo>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <GenerateLineInfo>true</GenerateLineInfo>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::device_debug_in_release
