#include "toolkit/removed_api.h"
#include "linter/analysis/source/api_uses.h"
#include "linter/analysis/source/repairs/compat_header.h"
#include "linter/analysis/source/repairs/device_properties.h"
#include "linter/analysis/source/repairs/names.h"
#include "linter/analysis/source/torch_headers.h"
#include "linter/rewrites/rewrites.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::removed_api {
namespace {

using namespace source;

constexpr std::string_view will_not_compile = "the file will not compile";

/// A use of something removed that takes a type or a place to recognise.
struct RemovedUse {
    const RemovedApi* api = nullptr;
    Span where;
    std::vector<Intent> repair;
};

bool is_member_of(const Scope& scope, const Token* member, std::string_view owner) {
    const Token* object = member - 2;
    // Macros put their arguments in parentheses.
    if (object->is(')') && object->partner == -2 && !object[-3].is_identifier()) --object;
    if (object->is(']')) object += object->partner - 1;
    const Variable* variable = member[-1].selects_member() ? scope.variable_at(object) : nullptr;
    return variable != nullptr && variable->type->text == owner;
}

bool is_device_function_proper(const Function& function) {
    return !function.is_template && (function.space == Space::kernel || function.space == Space::device);
}

bool is_any_kernel(const Function& function) { return function.space == Space::kernel; }

/// A template in a header may go unused, while one in a source is there to be used.
bool is_built_kernel(const Function& function) {
    return is_any_kernel(function) &&
           (!function.is_template || paths::has_extension(function.where.file->path(), ".cu"));
}

/// A project's own shuffle for doubles passes the halves to the toolkit's. Without that one, it calls itself.
bool calls_lost_overload(const Scope& scope, const Token* call) {
    const auto calls_itself = [&](const FunctionInUnit& overload) {
        return has_item(overload->calls, call->word, &Call::name);
    };
    return scope.function->name == call->word &&
           std::ranges::all_of(scope.unit.definitions_of(call->word), calls_itself);
}

/// Libraries of vectors have an `any` and an `all` too.
bool may_be_library_function(const Scope& scope, const Token* call) {
    const auto is_of_library = [](const Mention& header) {
        return contains(header.name, "/") && !header.name.starts_with("sys/");
    };
    return !scope.unit.complete || std::ranges::any_of(scope.unit.external_headers, is_of_library) ||
           scope.function->is_member || split_list(inside(call + 1)).size() != 1;
}

bool is_removed_use(const Scope& scope, const Token* token) {
    const RemovedApi& api = *token->word->removed;
    if (api.kind == RemovedApi::Kind::member) return is_member_of(scope, token, api.owner);
    if (api.kind == RemovedApi::Kind::reference_type || token[-1].selects_member() || token[-1].is("::") ||
        !token[1].is('(') || scope.body.variable_at(token) != nullptr)
        return false;
    if (scope.unit.declares(token->word)) return calls_lost_overload(scope, token);
    if (!api.name.starts_with("__") && may_be_library_function(scope, token)) return false;
    // A template looks a shuffle up only where it is used, and ptxas sees only what a kernel reaches.
    if (api.kind == RemovedApi::Kind::shuffle && !scope.function->is_template) return true;
    return scope.may_run(token) &&
           (scope.unit.is_reached(scope.function, is_built_kernel) ||
            (scope.unit.is_reached(scope.function, is_any_kernel) && scope.unit.is_emitted(scope.function)));
}

void add_references(const Unit& unit, const Outline& outline, std::vector<RemovedUse>& uses) {
    for (const Global& global : outline.globals) {
        const Variable& variable = global.variable;
        const RemovedApi* api = variable.type->removed;
        if (api == nullptr || api->kind != RemovedApi::Kind::reference_type || variable.template_arguments.empty())
            continue;
        const Token& type = variable.template_arguments.data()[-2];
        const bool is_qualified = &type != global.tokens.data() && (&type)[-1].is("::");
        if (type.certain && !is_qualified && !unit.declares(variable.type))
            uses.push_back({api, outline.file->span(type.begin, type.end)});
    }
}

bool is_variable_of(const Scope& scope, Tokens expression, std::initializer_list<std::string_view> types) {
    const Variable* variable = expression.size() == 1 ? scope.variable_at(expression.data()) : nullptr;
    return variable != nullptr && variable->name->certain && variable->is_value() &&
           is_one_of(variable->type->text, types);
}

bool is_device_number(const Scope& scope, Tokens argument) {
    return scope.constant(argument) || is_variable_of(scope, argument, {"int", "CUdevice"}) ||
           (argument.size() == 1 && is_one_of(argument[0].text(), {"cudaCpuDeviceId", "CU_DEVICE_CPU"}));
}

std::vector<RemovedUse> removed_uses(const Unit& unit) {
    std::vector<RemovedUse> uses;
    for (const auto& [outline, certain] : unit.files)
        if (certain) add_references(unit, *outline, uses);
    const auto uses_removed_name = [](const Function& function) { return function.uses_removed_name; };
    for_each_scope(unit, uses_removed_name, [&](const Scope& scope) {
        for (const Token& token : Tokens(scope.body.tokens).subspan(2)) {
            const RemovedApi* api = token.word->removed;
            // A macro needs one repair, however often it is used.
            if (api == nullptr || !token.certain || (token.from_macro && has_item(uses, api, &RemovedUse::api)))
                continue;
            if (is_removed_use(scope, &token))
                uses.push_back({api, scope.span_of(&token), repair_device_property(scope, &token)});
        }
    });
    return uses;
}

std::vector<Span> waits_in_device_code(const Unit& unit) {
    std::vector<Span> waits;
    for (const FunctionInUnit& function : unit.notable_functions(is_device_function_proper))
        for (const Call& call : function->calls)
            if (call.certain && call.is("cudaDeviceSynchronize") && !unit.declares(call.name))
                waits.push_back(function->span_of(call));
    return waits;
}

bool sets_a_limit(const Function& function) { return function.has_call("cudaDeviceSetLimit"); }

/// The calls that set how deep waits in device code may nest.
void add_depth_limits(const Scope& scope, std::vector<Span>& limits) {
    for (const Call& call : scope.function->calls) {
        if (!call.certain || !call.is("cudaDeviceSetLimit")) continue;
        const std::vector<Tokens> arguments = scope.arguments_of(call);
        if (!arguments.empty() && arguments[0].size() == 1 && arguments[0][0].is("cudaLimitDevRuntimeSyncDepth"))
            limits.push_back(scope.function->span_of(call));
    }
}

/// Whether the call passes the type that the function took before its ParameterChange.
bool passes_old_type(const ApiUse& call) {
    const auto& change = call.facts->parameters;
    if (change->type == ParameterChange::Type::unchanged || call.function.function == nullptr || !call.function->body)
        return false;
    const auto found = std::ranges::find_if(
        call.function->calls, [&](const Call& one) { return one.begin == call.where.begin && one.is(call.name); });
    if (found == call.function->calls.end()) return false;
    const Scope scope(call.function);
    const std::vector<Tokens> arguments = scope.arguments_of(*found);
    if (change->index >= arguments.size() || arguments[change->index].empty()) return false;
    const Tokens argument = arguments[change->index];
    if (change->type == ParameterChange::Type::location) return is_device_number(scope, argument);
    const bool is_address = argument[0].is('&');
    if (change->type == ParameterChange::Type::size)
        return is_address && is_variable_of(scope, argument.subspan(1), {"int"});
    return is_variable_of(scope, argument.subspan(is_address ? 1 : 0), {"size_t"}) || scope.constant(argument) > 0;
}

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
    for (const Span& where : compiled.source.code->analysis<found_in_functions<Span, sets_a_limit, add_depth_limits>>())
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
