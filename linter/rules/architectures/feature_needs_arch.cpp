#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/memory.h"
#include "support/collections.h"
#include "toolkit/api.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::feature_needs_arch {
namespace {

using namespace source;

struct FeatureUse {
    std::string what;
    DeviceFeature needs;
    Span where;
};

/// The type that the first argument points to, where a plain declaration tells it.
std::string_view target_type(const FunctionInUnit& function, const Call& call) {
    if (!function->body) return {};
    const Scope scope(function);
    const auto arguments = scope.arguments_of(call);
    Tokens pointer = arguments.empty() ? Tokens{} : without_parentheses(arguments.front());
    if (const auto sum = as_binary(pointer); sum && sum->operation == "+") pointer = sum->left;
    if (!pointer.empty() && pointer[0].is('&')) pointer = without_parentheses(pointer.subspan(1));
    const bool is_plain =
        pointer.size() == 1 || (pointer.size() > 1 && pointer[1].is('[') && index_after(pointer, 1) == pointer.size());
    const Variable* variable = is_plain ? scope.variable_at(pointer.data()) : nullptr;
    return variable != nullptr && variable->name->certain ? std::string_view(variable->type->text) : std::string_view();
}

std::optional<FeatureUse> feature_use(const FunctionInUnit& function, const Call& call) {
    const Span where = function->span_of(call);
    if (call.is_launch()) return FeatureUse{"a launch from device code", {.architecture = 35}, where};
    const DeviceFeature* feature = call.of_member ? nullptr : call.name->feature;
    if (feature == nullptr) return std::nullopt;
    const std::string_view type = call.is("atomicAdd") ? target_type(function, call) : "";
    if (type == "double") return FeatureUse{"atomicAdd on a double", {.architecture = 60}, where};
    if (type == "float") return FeatureUse{"atomicAdd on a float", {.architecture = 20}, where};
    return FeatureUse{call.name->text + " in device code", *feature, where};
}

bool is_compiled_for_device(const Function& function) {
    return !function.is_template && (function.space == Space::kernel || function.space == Space::device);
}

/// Calls are not followed into a member, so one has to be compiled in its own right.
template <int architecture> bool may_use_feature(const Function& function) {
    const auto is_feature = [](const Call& call) {
        return call.is_launch() || call.is("atomicAdd") ||
               (call.name->feature != nullptr && call.name->feature->architecture > architecture);
    };
    return function.runs_on_device() && (!function.is_member || is_compiled_for_device(function)) &&
           std::ranges::any_of(function.calls, is_feature);
}

/// The first use of each feature. Those that `architecture` has may be left out.
template <int architecture> std::vector<FeatureUse> feature_uses(const Unit& unit) {
    std::vector<FeatureUse> uses;
    for (const FunctionInUnit& function : unit.notable_functions(may_use_feature<architecture>)) {
        for (const Call& call : function->calls) {
            auto use = call.certain ? feature_use(function, call) : std::nullopt;
            if (use && !has_item(uses, use->what, &FeatureUse::what) &&
                unit.is_reached(function, is_compiled_for_device) && (call.is_launch() || !unit.declares(call.name)))
                uses.push_back(std::move(*use));
        }
    }
    return uses;
}

/// One that the toolkit refuses is another rule's finding.
const ArchitectureEntry* oldest_entry(const RuleContext& context, const Architectures& architectures) {
    const ArchitectureEntry* oldest = nullptr;
    for (const ArchitectureEntry& entry : architectures.entries)
        if (entry.certain && (context.toolkit() == nullptr || context.toolkit()->supports(entry.compiled_as)) &&
            (oldest == nullptr || entry.compiled_as < oldest->compiled_as))
            oldest = &entry;
    return oldest;
}

void check(RuleContext& context) {
    constexpr int has_every_feature = 80;
    for (const auto& [target, source, options] : context.cuda_sources()) {
        const ArchitectureEntry* oldest = oldest_entry(context, options.architectures);
        if (!source.code || oldest == nullptr || oldest->compiled_as.number >= has_every_feature) continue;
        // Nearly all uses are of printf and its kin, which only the oldest GPUs lack.
        constexpr int has_common_features = 30;
        const auto& uses = oldest->compiled_as.number >= has_common_features
                               ? source.code->analysis<feature_uses<has_common_features>>()
                               : source.code->analysis<feature_uses<0>>();
        for (const auto& [what, needs, where] : uses) {
            if (oldest->compiled_as.number >= needs.architecture ||
                context.configuration.toolkit.version >= needs.emulated_since)
                continue;
            const Severity severity = oldest->origin.is_default() ? context.toolkit_error() : Severity::error;
            // A header that is not in view may supply the function.
            context
                .report(source.code->complete ? severity : Severity::warning, where, what,
                        fmt::format("{} needs capability {}, but the file is built for compute_{}{}", what,
                                    Architecture{needs.architecture}.capability(), oldest->compiled_as.str(),
                                    oldest->origin.is_default() ? ", the default of " + context.toolkit_name() : ""))
                .causes("the file will not compile")
                .advise(fmt::format("build for compute_{} and newer only, or test __CUDA_ARCH__", needs.architecture))
                .relate(oldest->origin.span, "the architecture is chosen");
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "feature-needs-arch",
    .code = "CG409",
    .severity = Severity::error,
    .summary = "Device code uses something that the oldest chosen architecture lacks",
    .explanation = R"(
nvcc compiles device code once for each architecture, so the oldest decides what it may use: `printf` needs 2.0,
half-precision arithmetic 5.3, `atomicAdd` on a double 6.0, `__dp4a` 6.1, tensor cores 7.0. The build stops with
"identifier is undefined" or "no instance of overloaded function matches the argument list".

The rule is silent behind a test of `__CUDA_ARCH__`, and where the project defines a function of that name.
)",
    .bad = R"cu(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_52,sm_52;compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
__global__ void sum(const double* values, double* total) { atomicAdd(total, values[threadIdx.x]); }
)cu",
    .good = R"cu(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_60,sm_60;compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
__global__ void sum(const double* values, double* total) { atomicAdd(total, values[threadIdx.x]); }
)cu",
    .check = check,
};

} // namespace cudagen::rules::feature_needs_arch
