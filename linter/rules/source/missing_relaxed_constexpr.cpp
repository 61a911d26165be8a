#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/template_libraries.h"
#include "support/files/paths.h"
#include "toolkit/api.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_relaxed_constexpr {
namespace {

using namespace source;

struct HostCall {
    Span where;
    std::string name;
    /// A template is judged only as far as it is instantiated.
    bool in_template = false;
};

bool is_standard_constexpr(const Call& call) { return call.library == LibraryCall::standard_constexpr; }

bool calls_host_constexpr(const Function& function) {
    return (function.space == Space::kernel || function.space == Space::device) && !function.has_unknown_specifier &&
           std::ranges::any_of(function.calls, is_standard_constexpr);
}

/// nvcc passes over what is never evaluated, and over the branch that an `if constexpr` drops.
bool is_compiled(const Scope& scope, const Call& call) {
    const Token* name = scope.name_of(call);
    for (const Token* token = name; token > scope.body.tokens.data() && !token->is_any(";{}"); --token)
        if ((token->is("decltype") || token->is("sizeof")) && token + 1 + token[1].partner > name) return false;
    return name->certain && std::ranges::none_of(scope.body.blocks_around(name), [](const Block* block) {
               return block->kind == Block::Kind::lambda ||
                      (!block->condition.empty() && block->condition.data()[-2].is("constexpr"));
           });
}

std::optional<HostCall> first_host_call(const Unit& unit) {
    // A package that is not in view may bring the option. Beside libcu++, `std` may be its `cuda::std`.
    const auto is_libcudacxx = [](const Mention& header) { return template_library_of(header.name) == "libcu++"; };
    if (!unit.complete || std::ranges::any_of(unit.external_headers, is_libcudacxx)) return std::nullopt;
    std::optional<HostCall> first;
    for_each_scope(unit, calls_host_constexpr, [&](const Scope& scope) {
        const bool in_template = scope.function->is_template;
        if ((first && (in_template || !first->in_template)) || (in_template && !unit.is_emitted(scope.function)))
            return;
        const auto call = std::ranges::find_if(scope.function->calls, [&](const Call& each) {
            return is_standard_constexpr(each) && is_compiled(scope, each) && !unit.declares(each.name);
        });
        if (call == scope.function->calls.end()) return;
        const bool is_limit = !scope.name_of(*call)[-2].is("std");
        first = HostCall{scope.function->span_of(*call),
                         fmt::format("std::{}{}", is_limit ? "numeric_limits::" : "", call->name->text), in_template};
    });
    return first;
}

void check(RuleContext& context) {
    // Before C++14, the default from CUDA 11.0 on, std::min is no constexpr and the option does not help.
    const bool defaults_to_cxx14 = context.configuration.toolkit.version >= Version{11, 0};
    for (const TargetSource& compiled : context.cuda_sources()) {
        const int standard = compiled.options.standard.value.value_or(0);
        if (!compiled.source.code || (standard == 0 ? !defaults_to_cxx14 : standard < 14) ||
            nvcc_may_get(compiled, "expt-relaxed-constexpr"))
            continue;
        const auto& call = compiled.source.code->analysis<first_host_call>();
        if (!call) continue;
        context
            .report(
                call->in_template ? Severity::warning : Severity::error, call->where, "",
                fmt::format("device code calls {}, which needs --expt-relaxed-constexpr, and {} is compiled without",
                            call->name, paths::filename(compiled.source.path)))
            .causes("nvcc will stop with \"calling a constexpr __host__ function\"")
            .advise("pass --expt-relaxed-constexpr to nvcc")
            .fix({.action = Intent::Action::append,
                  .subject = Intent::Subject::nvcc_arguments,
                  .value = "--expt-relaxed-constexpr",
                  .at = compiled.options.arguments.origin,
                  .target = &compiled.target});
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-relaxed-constexpr",
    .code = "CG764",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "Device code calls std::min or its kin, and nvcc is not told to allow it",
    .explanation = R"(
`std::min`, `std::max`, `std::clamp` and the members of `std::numeric_limits` are declared for the host alone. nvcc
stops with "calling a constexpr __host__ function from a __global__ function is not allowed", unless it is given
`--expt-relaxed-constexpr`. CUDA's own `min` and `max`, without `std::`, need no option.

The rule reports the first such call of a source, as a warning if it is in a template. It is silent in
`__host__ __device__` functions, and where a header is not in view, since its package may bring the option.
)",
    .bad = R"cu(
--- App.vcxproj
--- kernel.cu
#include <algorithm>

__global__ void clip(float* values) { values[threadIdx.x] = std::min(values[threadIdx.x], 1.0f); }
)cu",
    .good = R"cu(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>--expt-relaxed-constexpr %(AdditionalOptions)</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
#include <algorithm>

__global__ void clip(float* values) { values[threadIdx.x] = std::min(values[threadIdx.x], 1.0f); }
)cu",
    .check = check,
};

} // namespace cudagen::rules::missing_relaxed_constexpr
