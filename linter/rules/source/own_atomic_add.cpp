#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/repairs/helpers.h"

#include <fmt/core.h>

namespace cudagen::rules::own_atomic_add {
namespace {

using namespace source;

/// Null unless the definition that starts after `name` takes `(double* a, double b)`, or the same with float.
const Token* floating_type_of(const Token* name) {
    if (!name[1].opens('(')) return nullptr;
    const std::vector<Tokens> parameters = split_list(inside(name + 1));
    const Token* type = name + 2;
    const auto is_of_type = [&](Tokens value) {
        return value.size() == (value[0].is("const") ? 3U : 2U) && value[value.size() - 2].is(type->text());
    };
    const bool fits = parameters.size() == 2 && (type->is("double") || type->is("float")) && type[1].is('*') &&
                      !type[2].is('*') && !parameters[1].empty() && is_of_type(parameters[1]);
    return fits ? type : nullptr;
}

void judge_definition(const FunctionInUnit& function, Faults& faults) {
    const FileLayout& code = layout_of(*function.outline);
    const Token* name = code.token_at(function->where.begin);
    // In a namespace it only hides the toolkit's.
    const Token* type =
        name->is("atomicAdd") && code.bracket_around(name) == nullptr ? floating_type_of(name) : nullptr;
    if (type == nullptr) return;
    const std::string condition =
        fmt::format("defined(__CUDA_ARCH__) && __CUDA_ARCH__ < {}", type->is("double") ? 600 : 200);
    faults.push_back({.severity = Severity::error,
                      .where = function->where,
                      .subject = std::string(type->text()),
                      .message = fmt::format("the toolkit has an atomicAdd for {} of its own", type->text()),
                      .consequence = "nvcc will stop with \"function has already been defined\"",
                      .help = fmt::format("put this one between #if {} and #endif", condition),
                      .edits = put_definition_under_condition(code, *function.function, condition)});
}

Faults own_definitions(const Unit& unit) {
    Faults faults;
    const auto is_candidate = [](const Function& function) {
        return function.defined && function.name->text == "atomicAdd" && !function.is_template && !function.is_member;
    };
    for (const FunctionInUnit& function : unit.notable_functions(is_candidate))
        judge_definition(function, faults);
    return faults;
}

void check(RuleContext& context) {
    if (context.configuration.toolkit.version < Version{8, 0}) return;
    for (const TargetSource& compiled : possible_sources(context))
        if (compiled.source.compiler == Compiler::nvcc)
            for (const Fault& fault : compiled.source.code->analysis<own_definitions>())
                report(context, compiled, fault);
}

} // namespace

extern constinit const Rule rule{
    .name = "own-atomic-add",
    .code = "CG714",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "The code defines an atomicAdd that the toolkit has too",
    .explanation = R"(
Older GPUs had no `atomicAdd` for `double`, so many programs hold the loop from NVIDIA's guide. CUDA 8.0 added the
function, and nvcc stops with "function has already been defined".

The fix keeps the definition for the architectures that lack the function. The rule is silent for a definition in a
namespace, or behind a test of `__CUDA_ARCH__`.
)",
    .bad = R"cu(
--- kernel.cu
__device__ double atomicAdd(double* address, double value) {
    return add_in_a_loop(address, value);
}
)cu",
    .good = R"cu(
--- kernel.cu
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double* address, double value) {
    return add_in_a_loop(address, value);
}
#endif
)cu",
    .check = check,
};

} // namespace cudagen::rules::own_atomic_add
