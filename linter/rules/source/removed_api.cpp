#include "toolkit/removed_api.h"
#include "linter/analysis/source/api_uses.h"
#include "linter/analysis/source/api_uses_in_context.h"
#include "linter/analysis/source/repairs/compat_header.h"
#include "linter/analysis/source/repairs/names.h"
#include "linter/analysis/source/torch_headers.h"
#include "linter/rewrites/rewrites.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::removed_api {
namespace {

using namespace source;

constexpr std::string_view will_not_compile = "the file will not compile";

/// Completes "NAME no longer takes …"; empty if the toolkit accepts the call.
std::string outdated_arguments(const ApiUse& use, Version toolkit) {
    const auto& change = use.facts->parameters;
    if (!change || toolkit < change->release || !use.arguments) return {};
    const bool has_old_count =
        has_item(change->counts_before, *use.arguments) && !has_item(change->counts_after, *use.arguments);
    if (!has_old_count && !passes_old_type(use)) return {};
    switch (change->type) {
    case ParameterChange::Type::location: return "a device's number";
    case ParameterChange::Type::size: return "the size as an int";
    default: return fmt::format("{} arguments", *use.arguments);
    }
}

void check_name(RuleContext& context, const TargetSource& compiled, const ApiUse& use) {
    const Version toolkit = context.configuration.toolkit.version;
    const bool is_gone = use.facts->is_gone_from(toolkit);
    const std::string outdated = is_gone ? "" : outdated_arguments(use, toolkit);
    const auto severity = is_gone || !outdated.empty() ? severity_of(context, compiled, use) : std::nullopt;
    if (!severity) return;
    const std::string message = is_gone ? fmt::format("{} was removed {}", use.name, in_release(use.facts->removed_in))
                                        : fmt::format("{} no longer takes {} from CUDA {} on", use.name, outdated,
                                                      use.facts->parameters.value_or(ParameterChange()).release.str());
    Finding& finding = context.report(*severity, use.where, use.name, message)
                           .causes(use.is_header() ? "the compiler will not find the header" : will_not_compile)
                           .advise(advice_for(use.name));
    const CompatHeader& cutil = cutil_compat_header();
    for (const Intent& edit : cutil.replaces(use.name) ? cutil.repair(context.workspace, {use.where})
                                                       : repair_name(*compiled.source.code, use.name, use.where))
        finding.fix(edit);
}

void check_type(RuleContext& context, const TargetSource& compiled, const RemovedUse& use) {
    const RemovedApi& api = *use.api;
    const std::string what = api.kind == RemovedApi::Kind::member ? fmt::format("{}::{} was", api.owner, api.name)
                                                                  : fmt::format("{} references were", api.name);
    Finding& finding = context
                           .report(capped(compiled, context.toolkit_error()), use.where, std::string(api.name),
                                   fmt::format("{} removed in CUDA {}", what, api.removed_in.str()))
                           .causes(will_not_compile)
                           .advise(advice_for(api.name));
    for (const Intent& edit : use.repair)
        finding.fix(edit);
}

void check_warp_function(RuleContext& context, const TargetSource& compiled, const RemovedUse& use) {
    const auto& entries = compiled.options.architectures.entries;
    const auto lacking = std::ranges::find_if(entries, [](const ArchitectureEntry& entry) {
        return entry.certain && entry.compiled_as.number >= first_without_old_warp_functions;
    });
    const bool all_lack_it = context.configuration.toolkit.version >= Version{13, 0};
    if (compiled.source.compiler != Compiler::nvcc || (!all_lack_it && lacking == entries.end())) return;
    const std::string name(use.api->name);
    const Severity severity = compiled.source.code->complete ? context.toolkit_error() : Severity::warning;
    context
        .report(capped(compiled, severity), use.where, name,
                all_lack_it ? fmt::format("{} was removed in CUDA 13.0", name)
                            : fmt::format("{} exists only below capability 7.0, but the file is built for compute_{}",
                                          name, lacking->compiled_as.str()))
        .causes(will_not_compile)
        .advise(advice_for(name))
        .relate(all_lack_it ? Span{} : lacking->origin.span, "the architecture is set");
}

void check_waits(RuleContext& context, const TargetSource& compiled) {
    // The macro keeps the old dynamic parallelism, on the architectures that have it.
    if (context.configuration.toolkit.version < Version{12, 0} || compiled.source.compiler != Compiler::nvcc ||
        (compiled.options.defines.is_open() && context.project.build_system->states_settings) ||
        compiled.options.find_define("CUDA_FORCE_CDP1_IF_SUPPORTED") != nullptr)
        return;
    for (const Span& where : compiled.source.code->analysis<waits_in_device_code>())
        context
            .report(capped(compiled, context.toolkit_error()), where, "cudaDeviceSynchronize",
                    "cudaDeviceSynchronize was removed from device code in CUDA 12.0")
            .causes(will_not_compile)
            .advise("move what has to wait into a kernel of its own, and launch that into cudaStreamTailLaunch");
}

void check_sync_depth(RuleContext& context, const TargetSource& compiled) {
    const auto is_recent = [](const ArchitectureEntry& entry) { return entry.compiled_as.number >= 90; };
    if (std::ranges::none_of(compiled.options.architectures.entries, is_recent)) return;
    for (const Span& where : sync_depth_limits(*compiled.source.code))
        context
            .report(Severity::warning, where, "cudaLimitDevRuntimeSyncDepth",
                    "GPUs from capability 9.0 on have no cudaLimitDevRuntimeSyncDepth")
            .causes("the call will return cudaErrorUnsupportedLimit there")
            .advise("delete the call; it was needed only for cudaDeviceSynchronize in device code");
}

void check(RuleContext& context) {
    check_removed_torch_api(context);
    const std::size_t first_finding = context.findings().size();
    for (const TargetSource& compiled : possible_sources(context)) {
        for (const ApiUse& use : compiled.source.code->analysis<api_uses>())
            check_name(context, compiled, use);
        for (const RemovedUse& use : compiled.source.code->analysis<removed_uses>()) {
            if (context.configuration.toolkit.version < use.api->removed_in) continue;
            const bool is_warp_function =
                use.api->kind == RemovedApi::Kind::shuffle || use.api->kind == RemovedApi::Kind::vote;
            (is_warp_function ? check_warp_function : check_type)(context, compiled, use);
        }
        check_waits(context, compiled);
        check_sync_depth(context, compiled);
    }
    std::vector<Finding*> findings;
    for (std::size_t i = first_finding; i < context.findings().size(); ++i)
        findings.push_back(&context.findings()[i]);
    rewrites::fix_texture_references(context, findings);
    rewrites::fix_warp_functions(context, findings);
    rewrites::fix_npp_calls(context, findings);
}

} // namespace

extern constinit const Rule rule{
    .name = "removed-api",
    .code = "CG710",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "The code uses something that the toolkit has removed",
    .explanation = R"(
The build stops with "identifier is undefined", "has no member", "too few arguments" or "cannot open include file".
The rule knows each name and header of the runtime, the driver API, the device functions, cuBLAS, cuFFT, cuRAND,
cuSOLVER, cuSPARSE, NPP, nvJPEG, NVRTC, NVTX, Thrust and CUB. These are the removals that most projects meet:

| CUDA | Removed |
|---|---|
| 5.0 | the samples' cutil and shrUtils headers |
| 10.1 | `__shfl`, `__any`, `__all` and `__ballot` without `_sync`, for architectures from 7.0 on |
| 11.0, 12.0 | most cuSPARSE functions that name a storage format, such as `cusparseScsrmv` |
| 12.0 | texture and surface references; `cudaDeviceSynchronize` in device code, and from capability 9.0 on its `cudaLimitDevRuntimeSyncDepth` |
| 12.9 | nvToolsExt.h and its kin, leaving those in nvtx3 |
| 13.0 | `cudaThreadSynchronize` and its kin; `cudaDeviceProp::clockRate` and other members; the old parameters of `cuCtxCreate`, `cudaMemPrefetchAsync`, `cudaMemAdvise` and graph functions; NPP functions without `_Ctx`; `thrust::unary_function`, `cub::Max` and many more of Thrust and CUB |

It is a warning where the toolkit is only assumed, or a header that was not read may supply the name. The rule is
silent behind a test of the version, for names that the project declares itself, and for Thrust and CUB where the
project may bring its own. [upgrade.md](upgrade.md) lists what the fix rewrites, and how.

In an extension of PyTorch it also knows `AT_CHECK` (removed in torch 1.5), THC (1.11) and `type()` in `AT_DISPATCH` (2.6).
)",
    .bad = R"cu(
args: --toolkit 13.0
--- kernel.cu
bool finish() { return cudaThreadSynchronize() == cudaSuccess; }
)cu",
    .good = R"cu(
args: --toolkit 13.0
--- kernel.cu
bool finish() { return cudaDeviceSynchronize() == cudaSuccess; }
)cu",
    .check = check,
};

} // namespace cudagen::rules::removed_api
