#include "linter/analysis/source/check_search.h"
#include "linter/analysis/source/edits.h"
#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"
#include "model/source_kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace cudagen::rules::unchecked_launch {
namespace {

using namespace source;

struct UncheckedLaunch {
    FunctionInUnit function;
    const Call* launch = nullptr;
    Fault fault;
};

/// It leaves the error in place, for the checks that the project has further on.
std::vector<Intent> check_after(const Scope& scope, const Call& launch) {
    const std::string wrapped = checked_as_elsewhere(scope, launch, "cudaPeekAtLastError()");
    constexpr std::string_view plain = R"(if (cudaPeekAtLastError() != cudaSuccess) )"
                                       R"(fprintf(stderr, "%s\n", cudaGetErrorString(cudaPeekAtLastError()));)";
    const auto edit = insert_after_launch(scope, launch, wrapped.empty() ? plain : wrapped);
    if (!edit) return {};
    if (!wrapped.empty() || includes_header(scope.unit, {"stdio.h", "cstdio"})) return {*edit};
    return {insert_include(*scope.function->where.file, "stdio.h"), *edit};
}

Fault fault_of(const Scope& scope, const Call& launch) {
    const std::string kernel = scope.name_of(launch)->is_name() ? launch.name->text : "a kernel";
    return {.where = scope.function->span_of(launch),
            .subject = kernel,
            .message = fmt::format("the launch of {} is never checked", kernel),
            .consequence = "if the launch is refused, the kernel does not run and nothing says so",
            .help = "check the result of cudaGetLastError() after the launch",
            .edits = check_after(scope, launch)};
}

bool has_main(const Outline& outline) {
    return std::ranges::any_of(outline.functions,
                               [](const Function& function) { return function.name->text == "main"; });
}

/// A .cu file's own helper that it never calls. It is dead, or goes to another file as a pointer.
bool is_uncalled_helper(const FunctionInUnit& function, const Program& code) {
    if (!function->is_local || function->is_member || function.outline->file != &function.unit->file() ||
        !is_cuda_source(function.unit->file().path()) || !code.callers_of(function->name).empty())
        return false;
    return !code.uses_as_value(function->name) || !function.outline->analysis<has_main>();
}

std::vector<UncheckedLaunch> unchecked_within(const Unit& unit) {
    std::vector<UncheckedLaunch> unchecked;
    std::optional<Program> code;
    std::optional<CheckSearch> search;
    for_each_scope(unit, launches, [&](const Scope& scope) {
        if (!search) search.emplace(code.emplace(unit), CheckKind::refusal);
        if (scope.function->runs_on_device() || is_uncalled_helper(scope.function, *code)) return;
        for (const Call* launch : launches_of(scope))
            if (!search->follows(scope.function, *launch))
                unchecked.push_back({scope.function, launch, fault_of(scope, *launch)});
    });
    return unchecked;
}

/// The checks in all the code that one target is linked with.
class TargetChecks {
public:
    TargetChecks(const Target& target, const RuleContext& context)
        : is_library_(target.kind != TargetKind::executable && context.project.build_system->states_settings),
          program_(target) {
        if (is_library_) program_.add_users_of(target, context.workspace);
    }

    /// Nothing if the launch is checked after all.
    std::optional<Fault> judge(const UncheckedLaunch& unchecked) {
        const auto& [function, launch, found] = unchecked;
        if (refusals_.follows(function, *launch)) return std::nullopt;
        Fault fault = found;
        const bool has_other_users = is_library_ || is_header(function.outline->file->path());
        if (crashes_.follows(function, *launch)) {
            fault.severity = Severity::note;
            fault.message = fmt::format("the synchronisation after {} does not report a refused launch", fault.subject);
        } else if (has_other_users && refusals_.has_any() && unseen_callers_.follows(function, *launch)) {
            fault.severity = Severity::note;
            fault.message = fmt::format("the launch of {} is left for the caller to check", fault.subject);
        }
        return fault;
    }

private:
    bool is_library_;
    Program program_;
    CheckSearch refusals_{program_, CheckKind::refusal};
    CheckSearch crashes_{program_, CheckKind::crash};
    CheckSearch unseen_callers_{program_, CheckKind::refusal, true};
};

bool has_same_edits(const Fault& one, const Fault& other) {
    return std::ranges::equal(one.edits, other.edits, {}, &Intent::value, &Intent::value);
}

void check(RuleContext& context) {
    // A launch in a header comes up again with each source that includes it.
    std::unordered_map<const Call*, const Fault*> reported;
    const Target* target = nullptr;
    std::optional<TargetChecks> checks;
    for (const TargetSource& compiled : possible_sources(context)) {
        if (compiled.source.compiler != Compiler::nvcc) continue;
        for (const UncheckedLaunch& unchecked : compiled.source.code->analysis<unchecked_within>()) {
            if (const auto earlier = reported.find(unchecked.launch);
                earlier != reported.end() && has_same_edits(*earlier->second, unchecked.fault))
                continue;
            if (std::exchange(target, &compiled.target) != &compiled.target) checks.emplace(compiled.target, context);
            if (const auto fault = checks->judge(unchecked)) {
                report(context, compiled, *fault);
                reported[unchecked.launch] = &unchecked.fault;
            }
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "unchecked-launch",
    .code = "CG701",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "Nothing asks whether a kernel launch was refused",
    .explanation = R"(
A launch returns nothing. If it is refused, because the program holds no code for this GPU or the block is too
large, the kernel does not run and the output keeps its old values. `cudaDeviceSynchronize` and `cudaMemcpy` still
report success; only `cudaGetLastError` and `cudaPeekAtLastError` tell. This is the usual cause of "my kernel
compiles, but does nothing".

The rule is silent where the result of one of those two is used after the launch: in the function, in a macro or
function that it calls, or in a caller, also in another target. A check that only some configurations compile counts,
and so does an algorithm of Thrust or CUB, which passes that error on. So does any check in a program that calls the
function through a pointer.

It is a note where the project checks errors further on: where a checked `cuda…Synchronize` follows, which catches a
crash but not a refusal, and where a library that checks other launches leaves this one to callers that are not in view.

The fix asks with `cudaPeekAtLastError`, which leaves the error in place for later checks.
)",
    .bad = R"cu(
--- kernel.cu
__global__ void clear(float* values) { values[threadIdx.x] = 0; }

cudaError_t clear_all(float* values) {
    clear<<<1, 256>>>(values);
    return cudaSuccess;
}
)cu",
    .good = R"cu(
--- kernel.cu
__global__ void clear(float* values) { values[threadIdx.x] = 0; }

cudaError_t clear_all(float* values) {
    clear<<<1, 256>>>(values);
    return cudaGetLastError();
}
)cu",
    .check = check,
};

} // namespace cudagen::rules::unchecked_launch
