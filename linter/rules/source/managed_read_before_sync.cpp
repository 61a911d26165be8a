#include "linter/analysis/source/edits.h"
#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::managed_read_before_sync {
namespace {

using namespace source;

bool may_wait(const Unit& unit, const Call& call, int depth) {
    constexpr int deepest_call = 2;
    if (call.is_launch() ||
        is_one_of(call.name->text, {"cudaGetLastError", "cudaPeekAtLastError", "cudaGetErrorString", "cudaGetErrorName",
                                    "cudaEventRecord", "printf", "fprintf", "puts", "exit", "abort", "assert",
                                    "runtime_error", "clock", "now"}))
        return false;
    const auto callees = unit.definitions_of(call.name);
    return callees.empty() || depth == deepest_call || std::ranges::any_of(callees, [&](const FunctionInUnit& callee) {
               return std::ranges::any_of(callee->calls,
                                          [&](const Call& inner) { return may_wait(unit, inner, depth + 1); });
           });
}

/// The end of the first call after the launch that may wait for it, or else the end of the function.
const Token* first_wait_after(const Scope& scope, const Call& launch) {
    const Token* wait = &scope.body.tokens.back();
    // A loop that waits before the launch may also be left there.
    const auto is_left_early = [](const Block* block) {
        return block->kind == Block::Kind::loop &&
               (!block->tokens.front().is("for") || has_item(block->tokens, "break", &Token::text));
    };
    for (const Block* block : scope.body.blocks_around(scope.name_of(launch)))
        if (is_left_early(block)) wait = std::min(wait, &block->tokens.back());
    for (const Call& call : std::span(&launch + 1, scope.function->calls.data() + scope.function->calls.size())) {
        if (scope.name_of(call) > wait) break;
        if (!scope.spend()) return scope.name_of(call);
        if (scope.name_of(call) > scope.end_of(launch) && may_wait(scope.unit, call, 0))
            wait = std::min(wait, scope.end_of(call));
    }
    return wait;
}

/// The managed pointers that the kernel is passed, and the `__managed__` variables that it names.
std::vector<const Variable*> managed_variables(const Scope& scope, const Call& launch) {
    std::vector<const Variable*> variables;
    for (const Tokens argument : scope.arguments_of(launch))
        if (const Memory memory = memory_of(scope, argument); memory.kind == Memory::Kind::managed && memory.from_start)
            variables.push_back(memory.variable);
    const auto kernel = launched_kernel(scope, launch);
    for (const Global& global : scope.function.outline->globals)
        if (kernel && global.variable.is_managed &&
            has_item((*kernel)->body->tokens, global.variable.name->word, &Token::word))
            variables.push_back(&global.variable);
    return variables;
}

bool is_host_access(const Scope& scope, const Token* use, const Variable& variable) {
    const auto access = access_at(use);
    // A loop that polls the memory is its own synchronisation, and a lambda may run at any time.
    const auto excuses = [&](const Block* block) {
        return block->kind == Block::Kind::lambda ||
               (block->tokens.front().is("while") && is_within(use, block->condition));
    };
    const bool is_value = variable.is_managed && !variable.is_array() && !use[-1].is('&');
    const Call* call = scope.argument_around(use).call;
    const bool may_be_address = access && access->of_part && call != nullptr && !call->is("printf");
    return (access || is_value) && !may_be_address && std::ranges::none_of(scope.body.blocks_around(use), excuses);
}

/// A loop around the launch is taken to run. An object whose block ends in between may wait in its destructor.
bool runs_after(const Scope& scope, const Call& launch, const Token* use) {
    return std::ranges::all_of(scope.body.blocks_around(scope.name_of(launch)), [&](const Block* block) {
        if (block->contains(use)) return true;
        return (block->kind == Block::Kind::plain || block->kind == Block::Kind::loop) &&
               std::ranges::none_of(scope.body.variables, [&](const Variable& object) {
                   return block->contains(object.name) && has_own_class(scope, object);
               });
    });
}

void judge(const Scope& scope, Faults& faults) {
    for (const Call* launch : launches_of(scope)) {
        const auto variables = managed_variables(scope, *launch);
        if (variables.empty()) continue;
        const Tokens unsynchronized(scope.end_of(*launch), first_wait_after(scope, *launch));
        const auto early = std::ranges::find_if(unsynchronized, [&](const Token& token) {
            const Variable* variable = token.certain ? scope.variable_at(&token) : nullptr;
            return variable != nullptr && has_item(variables, variable) && is_host_access(scope, &token, *variable) &&
                   runs_after(scope, *launch, &token);
        });
        if (early == unsynchronized.end() || scope.function.outline->gap_mentions(launch->begin, early->begin, "sync"))
            continue;
        // Of several launches in a row, the last is the one to wait after.
        if (!faults.empty() && faults.back().where == scope.span_of(&*early)) faults.pop_back();
        Fault& fault = faults.emplace_back(
            Fault{.where = scope.span_of(&*early),
                  .subject = early->word->text,
                  .message = fmt::format("the host uses the managed memory {} while {} may still be running",
                                         early->text(), launch->name->text),
                  .consequence = "it may see old values; on Windows the program will crash",
                  .help = "call cudaDeviceSynchronize() after the launch",
                  .related = {scope.function->span_of(*launch), "the kernel is launched"}});
        const std::string checked = checked_as_elsewhere(scope, *launch, "cudaDeviceSynchronize()");
        if (const auto edit =
                insert_after_launch(scope, *launch, checked.empty() ? "cudaDeviceSynchronize();" : checked))
            fault.edits = {*edit};
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "managed-read-before-sync",
    .code = "CG709",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "The host uses managed memory while a kernel may still be running",
    .explanation = R"(
A launch returns at once. Managed memory needs no copy back, so nothing makes the host wait, and it sees values
that the kernel has not written yet. On Windows, any access while a kernel runs ends the program.

The rule is silent where anything between the launch and the access may wait for the GPU, a function that is not in
view included.
)",
    .bad = R"cu(
--- kernel.cu
__global__ void answer(int* result) { *result = 42; }

int ask() {
    int* result = nullptr;
    if (cudaMallocManaged(&result, sizeof(int)) != cudaSuccess) return -1;
    answer<<<1, 1>>>(result);
    if (cudaGetLastError() != cudaSuccess) return -1;
    const int value = *result;
    cudaFree(result);
    return value;
}
)cu",
    .good = R"cu(
--- kernel.cu
__global__ void answer(int* result) { *result = 42; }

int ask() {
    int* result = nullptr;
    if (cudaMallocManaged(&result, sizeof(int)) != cudaSuccess) return -1;
    answer<<<1, 1>>>(result);
    if (cudaGetLastError() != cudaSuccess) return -1;
    if (cudaDeviceSynchronize() != cudaSuccess) return -1;
    const int value = *result;
    cudaFree(result);
    return value;
}
)cu",
    .check = check_functions<launches, judge>,
};

} // namespace cudagen::rules::managed_read_before_sync
