#include "linter/analysis/source/edits.h"
#include "linter/analysis/source/faults.h"
#include "support/collections.h"

namespace cudagen::rules::intellisense_header {
namespace {

using namespace source;

Faults judge(const Unit& unit) {
    const auto& functions = unit.files.front().outline->functions;
    const Function* user =
        first_where(functions, [](const Function& function) { return function.index_variable.file != nullptr; });
    if (user == nullptr || !unit.complete || includes_header(unit, {"device_launch_parameters.h"})) return {};
    return {{.severity = Severity::note,
             .where = user->index_variable,
             .message = "IntelliSense does not know the built-in variables without device_launch_parameters.h",
             .help = "include <device_launch_parameters.h>",
             .edits = {insert_include(unit.file(), "device_launch_parameters.h")}}};
}

void check(RuleContext& context) {
    if (!context.conventions.opens_in_visual_studio) return;
    for (const TargetSource& compiled : context.cuda_sources())
        if (compiled.source.code)
            for (const Fault& fault : compiled.source.code->analysis<judge>())
                report(context, compiled, fault);
}

} // namespace

extern constinit const Rule rule{
    .name = "intellisense-header",
    .code = "CG713",
    .severity = Severity::note,
    .fix = FixSafety::safe,
    .on_by_default = false,
    .summary = "Visual Studio's editor does not know threadIdx in this file",
    .explanation = R"(
nvcc declares `threadIdx` and its kin by itself. IntelliSense does not, and underlines them with E0020, "identifier
is undefined", although the file builds. Including device_launch_parameters.h ends that.
)",
    .bad = R"cu(
--- App.vcxproj
--- kernel.cu
__global__ void clear(float* values) { values[threadIdx.x] = 0; }
)cu",
    .good = R"cu(
--- App.vcxproj
--- kernel.cu
#include <device_launch_parameters.h>

__global__ void clear(float* values) { values[threadIdx.x] = 0; }
)cu",
    .check = check,
};

} // namespace cudagen::rules::intellisense_header
