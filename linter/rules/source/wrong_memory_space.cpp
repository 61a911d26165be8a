#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::wrong_memory_space {
namespace {

using namespace source;

bool may_use_pointer(const Scope& scope, const Call& launch, std::size_t index) {
    const auto launched = launched_kernel(scope, launch);
    if (!launched) return true;
    const Scope kernel(*launched);
    const Variable* parameter = parameter_at(kernel, index);
    // A class that is passed by value is made from the pointer on the host.
    return parameter != nullptr && !has_own_class(scope, *parameter) &&
           std::ranges::any_of(parameter->uses, [&](const Token* use) {
               const Call* call = kernel.argument_around(use).call;
               return access_at(use) || call == nullptr || !call->is("printf");
           });
}

void judge_launch(const Scope& scope, const Call& launch, Faults& faults) {
    const auto arguments = scope.arguments_of(launch);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Memory memory = memory_of(scope, arguments[i]);
        if (!memory.is_pageable() || !arguments[i].front().certain || !may_use_pointer(scope, launch, i)) continue;
        const std::string argument = scope.text_of(arguments[i]);
        faults.push_back(
            {.where = scope.span_of(arguments[i]),
             .subject = argument,
             .message = fmt::format("the kernel {} is given {}, which is in host memory", launch.name->text, argument),
             .consequence = "on most systems the kernel will stop with cudaErrorIllegalAddress",
             .help = "copy the data to memory from cudaMalloc, and pass that",
             .related = {scope.span_of(memory.origin), "it is allocated"}});
    }
}

/// As `memset(p, …)` does, and `cudaMalloc(&p[i], …)` to store its result.
bool is_touched_by_call(const Scope& scope, const Token* use) {
    const ArgumentPlace place = scope.argument_around(use);
    if (place.call == nullptr || place.call->of_member) return false;
    const Tokens argument = without_casts(place.tokens);
    if (kind_allocated_by(*place.call) != Memory::Kind::unknown)
        return place.index == 0 && argument.size() > 2 && argument[0].is('&') && &argument[1] == use &&
               (use[1].is('[') || use[1].is("->"));
    return argument.size() == 1 &&
           is_one_of(place.call->name->text, {"memset", "memcpy", "memmove", "fread", "fwrite"}) &&
           !scope.unit.declares(place.call->name);
}

/// A reference to an element, like a member that is an array, needs only the address.
bool touches_memory(const Scope& scope, const Token* use) {
    if (is_touched_by_call(scope, use)) return true;
    const auto access = access_at(use);
    if (!access) return false;
    if (access->writes) return true;
    const Token* first = use[-1].is('*') ? use - 1 : use;
    const Call* call = first[-1].is_any("(,") ? scope.argument_around(use).call : nullptr;
    const bool binds_reference = first[-1].is('=') && first[-3].is('&');
    return !access->of_part && !binds_reference &&
           (call == nullptr || contains(call->name->text, "printf") || call->name->role == Role::runtime_function);
}

void judge_pointer(const Scope& scope, const Variable& pointer, Faults& faults) {
    for (const Token* use : pointer.uses) {
        if (!touches_memory(scope, use) || is_in_lambda(scope, use)) continue;
        const Memory memory = memory_of(scope, Tokens(use, 1));
        if (memory.kind != Memory::Kind::device || !scope.may_run(use)) continue;
        faults.push_back(
            {.severity = Severity::error,
             .where = scope.span_of(use),
             .subject = use->word->text,
             .message = fmt::format("host code dereferences {}, which points to device memory", use->text()),
             .consequence = "the program will crash with a segmentation fault or an access violation",
             .help = "copy the data with cudaMemcpy, or allocate it with cudaMallocManaged",
             .related = {scope.span_of(memory.origin), "it is allocated"}});
        return;
    }
}

bool is_host_code(const Function& function) { return !function.runs_on_device() && !function.has_unknown_specifier; }

void judge(const Scope& scope, Faults& faults) {
    for (const Call* launch : launches_of(scope))
        judge_launch(scope, *launch, faults);
    if (std::ranges::none_of(scope.function->calls,
                             [](const Call& call) { return kind_allocated_by(call) == Memory::Kind::device; }))
        return;
    for (const Variable& variable : scope.body.variables)
        if (variable.is_pointer()) judge_pointer(scope, variable, faults);
}

} // namespace

extern constinit const Rule rule{
    .name = "wrong-memory-space",
    .code = "CG708",
    .severity = Severity::error,
    .summary = "A kernel is given host memory, or the host uses device memory",
    .explanation = R"(
The host cannot read or write through a pointer from `cudaMalloc`: the program ends with a segmentation fault or an
access violation. So it does in `memset` or `memcpy`, and in `cudaMalloc(&table[i], …)` for a table on the device.
That is an error.

A kernel that is given memory from `malloc`, `new`, a `std::vector` or the stack stops with cudaErrorIllegalAddress.
That is a warning, since Linux systems with heterogeneous memory management allow it.

The rule needs the allocation in the same function. It is silent for managed, pinned and registered memory.
)",
    .bad = R"cu(
--- kernel.cu
cudaError_t make_counter(int** result) {
    int* counter = nullptr;
    if (cudaError_t error = cudaMalloc(&counter, sizeof(int))) return error;
    *result = counter;
    *counter = 0;
    return cudaSuccess;
}
)cu",
    .good = R"cu(
--- kernel.cu
cudaError_t make_counter(int** result) {
    int* counter = nullptr;
    if (cudaError_t error = cudaMalloc(&counter, sizeof(int))) return error;
    *result = counter;
    return cudaMemset(counter, 0, sizeof(int));
}
)cu",
    .check = check_functions<is_host_code, judge>,
};

} // namespace cudagen::rules::wrong_memory_space
