#include "linter/analysis/source/program.h"
#include "linter/context.h"
#include "support/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_relocatable_code {
namespace {

using namespace source;

struct OutwardCall {
    const Call* call = nullptr;
    Span where;
};

bool is_compiled_kernel(const Function& function) { return function.space == Space::kernel && !function.is_template; }

bool may_call_outward(const Function& function) {
    return function.runs_on_device() && (!function.defined || launches(function));
}

void add_calls_of(const Unit& unit, const Function& declaration, std::vector<OutwardCall>& calls) {
    const auto namesakes = unit.functions_named(declaration.name);
    if (std::ranges::any_of(namesakes,
                            [](const FunctionInUnit& other) { return other->defined || !other->runs_on_device(); }))
        return;
    for (const FunctionInUnit& caller : unit.callers_of(declaration.name)) {
        const auto call = std::ranges::find_if(caller->calls, [&](const Call& candidate) {
            return candidate.name == declaration.name && candidate.certain &&
                   (declaration.is_member || !candidate.of_member);
        });
        if (call != caller->calls.end() && unit.is_reached(caller, is_compiled_kernel))
            calls.push_back({&*call, caller->span_of(*call)});
    }
}

/// Launches in device code, and calls of device functions that the unit declares and does not define.
std::vector<OutwardCall> outward_calls(const Unit& unit) {
    std::vector<OutwardCall> calls;
    for (const FunctionInUnit& function : unit.notable_functions(may_call_outward)) {
        if (!function->defined) add_calls_of(unit, *function.function, calls);
        if (const Call* launch = function->first_launch();
            launch != nullptr && unit.is_reached(function, is_compiled_kernel))
            calls.push_back({launch, function->span_of(*launch)});
    }
    return calls;
}

/// Null unless another source defines it for the device.
const Function* definition_elsewhere(const Program& program, const Call& call) {
    for (const FunctionInUnit& definition : program.definitions_of(call.name))
        if (definition.certain && definition->runs_on_device() && !definition->is_local) return definition.function;
    return nullptr;
}

void check(RuleContext& context) {
    for (const auto& [target, source, options] : context.cuda_sources()) {
        if (!source.code || !options.relocatable.is(false) || !options.makes_object()) continue;
        const auto& calls = source.code->analysis<outward_calls>();
        if (calls.empty()) continue;
        const Program program(target);
        for (const auto& [call, where] : calls) {
            const Function* definition = call->is_launch() ? nullptr : definition_elsewhere(program, *call);
            if (!call->is_launch() && definition == nullptr) continue;
            const std::string what =
                definition == nullptr
                    ? "launches " + call->name->text
                    : fmt::format("calls {} in {}", call->name->text, paths::filename(definition->where.file->path()));
            context
                .report(Severity::error, where, call->name->text,
                        fmt::format("device code {}, but relocatable device code is off", what))
                .causes(definition == nullptr ? "nvcc will stop with \"requires separate compilation mode\""
                                              : "nvcc will stop with \"Unresolved extern function\"")
                .advise(context.project.build_system == BuildSystem::cmake
                            ? "set the target's CUDA_SEPARABLE_COMPILATION to ON"
                            : "set GenerateRelocatableDeviceCode to true")
                .relate(definition != nullptr ? definition->where : Span{}, "it is defined")
                .relate(options.relocatable.origin.is_written() ? options.relocatable.origin.span : Span{},
                        "it is switched off")
                .fix({.subject = Intent::Subject::relocatable,
                      .value = "true",
                      .at = options.relocatable.origin,
                      .target = &target});
            break;
        }
    }
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "missing-relocatable-code",
        .code = "CG108",
        .severity = Severity::error,
        .fix = FixSafety::safe,
        .summary = "Device code reaches into another file, or launches a kernel, without relocatable code",
        .explanation = R"(
By default nvcc compiles each file's device code by itself. A call of a `__device__` function in another file then
stops with "ptxas fatal: Unresolved extern function", and a launch from a kernel with "kernel launch from __device__
or __global__ functions requires separate compilation mode".

The rule is silent where the definition is included, inline or a template, and for device functions that no kernel
reaches.
)",
        .bad = R"cu(
--- App.vcxproj sources=kernel.cu,gain.cu
--- kernel.cu
__device__ float gain(float value);
__global__ void apply(float* values) { values[threadIdx.x] = gain(values[threadIdx.x]); }
--- gain.cu
__device__ float gain(float value) { return 2 * value; }
)cu",
        .good = R"cu(
--- App.vcxproj sources=kernel.cu,gain.cu
<ItemDefinitionGroup>
  <CudaCompile>
    <GenerateRelocatableDeviceCode>true</GenerateRelocatableDeviceCode>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
__device__ float gain(float value);
__global__ void apply(float* values) { values[threadIdx.x] = gain(values[threadIdx.x]); }
--- gain.cu
__device__ float gain(float value) { return 2 * value; }
)cu",
        .check = check,
    };
    return definition;
}

} // namespace cudagen::rules::missing_relocatable_code
