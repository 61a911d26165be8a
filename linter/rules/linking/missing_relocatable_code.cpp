#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/program.h"
#include "linter/context.h"
#include "support/collections.h"
#include "support/files/paths.h"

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
        const Call* call = first_where(caller->calls, [&](const Call& candidate) {
            return candidate.name == declaration.name && candidate.certain &&
                   (declaration.is_member || !candidate.of_member);
        });
        if (call != nullptr && unit.is_reached(caller, is_compiled_kernel))
            calls.push_back({call, caller->span_of(*call)});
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

/// A device function, with the object that holds it.
struct Callee {
    const Function* function = nullptr;
    LinkedObject object;
};

/// Nothing unless another source of the link defines it for the device. A relocatable one is preferred.
std::optional<Callee> definition_elsewhere(const Target& target, const Call& call) {
    std::optional<Callee> found;
    for (const Dependency& member : link_members(target))
        for (const Source& source : member.target->sources) {
            if (source.compiler != Compiler::nvcc || !source.code) continue;
            for (const FunctionInUnit& definition : source.code->definitions_of(call.name))
                if (definition.certain && definition->runs_on_device() && !definition->is_local &&
                    (!found || !source.options->relocatable.is(false)))
                    found = Callee{definition.function, {member, &source}};
        }
    return found;
}

Intent make_relocatable(const LinkedObject& object) {
    return object.scoped(
        {.subject = Intent::Subject::relocatable, .value = "true", .at = object.options().relocatable.origin});
}

/// `odd` is the object that is not relocatable.
Finding& report(RuleContext& context, const OutwardCall& outward, std::string message, const LinkedObject& odd) {
    const Origin& setting = odd.options().relocatable.origin;
    const std::string& target = odd.member.target->name;
    return context.report(Severity::error, outward.where, outward.call->name->text, std::move(message))
        .advise(context.wording.make_relocatable, target)
        .relate(setting.is_written() ? setting.span : Span{}, "it is switched off")
        .fix(make_relocatable(odd));
}

/// False if the call is in order.
bool check_call(RuleContext& context, const LinkedObject& caller, const OutwardCall& outward) {
    const std::string& name = outward.call->name->text;
    const bool is_off = caller.options().relocatable.is(false);
    if (outward.call->is_launch()) {
        if (is_off)
            report(context, outward, fmt::format("device code launches {}, but relocatable device code is off", name),
                   caller)
                .causes("nvcc will stop with \"requires separate compilation mode\"");
        return is_off;
    }
    const auto callee = definition_elsewhere(*caller.member.target, *outward.call);
    if (!callee) return false;
    const LinkedObject& holder = callee->object;
    const bool is_off_there = holder.options().relocatable.is(false) && holder.member.certain && holder.source->certain;
    if (!is_off && !is_off_there) return false;
    Finding& finding =
        report(context, outward,
               fmt::format("device code calls {} in {}, but relocatable device code is off{}", name,
                           paths::filename(callee->function->where.file->path()), is_off ? "" : " for that file"),
               is_off ? caller : holder)
            .causes(is_off ? "nvcc will stop with \"Unresolved extern function\""
                           : "the device link will fail with \"Undefined reference\"")
            .relate(callee->function->where, "it is defined");
    if (is_off && is_off_there && holder.member.target != caller.member.target) finding.fix(make_relocatable(holder));
    return true;
}

void check(RuleContext& context) {
    for (const auto& [target, source, options] : context.cuda_sources()) {
        if (!source.code || !options.relocatable.value || !options.makes_object()) continue;
        for (const OutwardCall& outward : source.code->analysis<outward_calls>())
            if (check_call(context, {{.target = &target}, &source}, outward)) break;
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-relocatable-code",
    .code = "CG108",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "Device code reaches into another file, or launches a kernel, without relocatable code",
    .explanation = R"(
By default nvcc compiles each file's device code by itself. A call of a `__device__` function in another file then
stops with "ptxas fatal: Unresolved extern function", and a launch from a kernel with "kernel launch from __device__
or __global__ functions requires separate compilation mode". The file that defines the function has to be
relocatable too, or the device link stops with "nvlink error: Undefined reference".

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

} // namespace cudagen::rules::missing_relocatable_code
