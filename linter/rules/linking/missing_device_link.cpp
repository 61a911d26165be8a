#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_device_link {
namespace {

bool may_device_link(const Target& target) {
    const auto runs_device_link = [](const Entry& step) {
        return contains(step.text, "-dlink") || contains(step.text, "-device-link");
    };
    return !target.device_link.is(false) || !target.sources_open_because.empty() ||
           std::ranges::any_of(target.build_steps.entries, runs_device_link);
}

/// Whether a target on the way from the object to the final link runs a device link.
bool is_device_linked(const LinkedObject& object, const std::vector<Dependency>& members) {
    return std::ranges::any_of(members, [&](const Dependency& member) {
        return may_device_link(*member.target) &&
               has_item(link_members(*member.target), object.member.target, &Dependency::target);
    });
}

Span first_launch_from_a_kernel(const source::Unit& unit) {
    for (const source::Function& function : unit.files.front().outline->functions)
        for (const source::Call& call : function.calls)
            if (function.certain && function.space == source::Space::kernel && !function.is_template && call.certain &&
                call.is_launch())
                return function.span_of(call);
    return {};
}

/// CMake's CUDA language links cudadevrt by itself, and so does NVIDIA's .props from 11.0, unless the list discards it.
void check_device_runtime(RuleContext& context, const Target& target) {
    const LinkInputs inputs(target);
    const auto is_device_runtime = [](const LinkedLibrary& library) { return iequals(library.name, "cudadevrt"); };
    if (!inputs.open_because.empty() || std::ranges::any_of(inputs.libraries, is_device_runtime)) return;
    for (const LinkedObject& object : inputs.objects) {
        if (!object.is_cuda() || !object.options().relocatable.is(true) || !object.source->code) continue;
        const Span& launch = object.source->code->analysis<first_launch_from_a_kernel>();
        if (!launch) continue;
        context
            .report(Severity::error, target.libraries.origin.is_written() ? target.libraries.origin.span : launch,
                    "cudadevrt",
                    fmt::format("a kernel in {} launches a kernel, but {} does not link cudadevrt", object.file_name(),
                                target.name))
            .causes(undefined_symbol_failure(context.configuration, "LNK2001"))
            .advise(context.wording.link_device_runtime)
            .relate(launch, "the launch is")
            .fix_by_adding(target, Intent::Subject::libraries, "cudadevrt", target.libraries.origin);
        return;
    }
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets) {
        if (!target.certain || !target.is_linked()) continue;
        if (!context.conventions.links_device_runtime) check_device_runtime(context, target);
        if (may_device_link(target)) continue;
        const auto members = link_members(target);
        const Target* judged = nullptr;
        for (const LinkedObject& object : LinkInputs(target).objects) {
            if (!object.is_cuda() || !object.options().relocatable.is(true) || object.member.target == judged) continue;
            judged = object.member.target;
            if (is_device_linked(object, members)) continue;
            // An object library has no link step of its own.
            const LinkedObject linker =
                judged->kind == TargetKind::object_library ? LinkedObject{members.front()} : object;
            const Origin& switched_off = linker.member.target->device_link.origin;
            const Span& relocatable = object.options().relocatable.origin.span;
            context
                .report(Severity::error, switched_off.is_written() ? switched_off.span : relocatable, "",
                        fmt::format("{} is relocatable device code, but nothing runs a device link before {} is linked",
                                    object.file_name(), target.name))
                .causes("the link will fail on the unresolved symbol __cudaRegisterLinkedBinary")
                .advise(context.wording.run_device_link, linker.member.target->name)
                .relate(relocatable, "relocatable code is turned on")
                .fix(linker.scoped({.subject = Intent::Subject::device_link, .value = "true", .at = switched_off}));
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-device-link",
    .code = "CG109",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "Relocatable device code reaches a link without a device link",
    .explanation = R"(
Objects compiled with `-rdc=true` hold device code that a separate step, `nvcc -dlink`, has to link first. Without
it the link fails with LNK2019, or an undefined reference, to `__cudaRegisterLinkedBinary_…`. Kernels that launch
kernels also need cudadevrt.lib in the link.

The rule is silent where the library or a consumer does the device link. In CMake, CUDA enabled in the consumer
and `CUDA_RESOLVE_DEVICE_SYMBOLS` on the library each suffice.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <GenerateRelocatableDeviceCode>true</GenerateRelocatableDeviceCode>
  </CudaCompile>
  <CudaLink>
    <PerformDeviceLink>false</PerformDeviceLink>
  </CudaLink>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <GenerateRelocatableDeviceCode>true</GenerateRelocatableDeviceCode>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::missing_device_link
