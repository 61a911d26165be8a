#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/memory.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::device_memory_leak {
namespace {

using namespace source;

/// Whether the use neither frees the memory nor lets the pointer out of sight.
bool stays_in_function(const Scope& scope, const Token* use) {
    if (use[1].is('=') || use[1].is("==") || use[1].is("!=") || use[-1].is('!') || access_at(use)) return true;
    const ArgumentPlace place = scope.argument_around(use);
    if (place.call == nullptr) return use[-1].is('(') && use[-2].is("if");
    if (use[-1].is('&') && !use[1].is('[')) return kind_allocated_by(*place.call) != Memory::Kind::unknown;
    const std::string_view name = place.call->name->text;
    return place.call->is_launch() || name.starts_with("cudaMem") || name.starts_with("cublas");
}

void judge(const Scope& scope, Faults& faults) {
    const Function& function = *scope.function.function;
    if (function.opaque || function.has_call("cudaDeviceReset") || function.has_call("cudaThreadExit")) return;
    std::vector<const Variable*> seen;
    for (const Call& call : function.calls) {
        const Memory::Kind kind = kind_allocated_by(call);
        if ((kind != Memory::Kind::device && kind != Memory::Kind::managed) || !call.certain) continue;
        const auto arguments = scope.arguments_of(call);
        const Token* name = arguments.empty() ? nullptr : address_operand(arguments.front());
        const Variable* pointer = name != nullptr ? scope.body.variable_at(name) : nullptr;
        if (pointer == nullptr || !pointer->is_pointer() || pointer->is_static || pointer->is_reference ||
            has_item(seen, pointer))
            continue;
        seen.push_back(pointer);
        if (!std::ranges::all_of(pointer->uses, [&](const Token* use) { return stays_in_function(scope, use); }) ||
            !scope.spend() || scope.function.outline->gap_mentions(call.begin, function.end, "free"))
            continue;
        faults.push_back({.severity = Severity::note,
                          .where = function.span_of(call),
                          .subject = name->word->text,
                          .message = fmt::format("the device memory of {} is never freed", name->text()),
                          .help = fmt::format("call cudaFree({}) after its last use", name->text())});
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "device-memory-leak",
    .code = "CG711",
    .severity = Severity::note,
    .summary = "Device memory is allocated and never freed",
    .explanation = R"(
Memory from `cudaMalloc` stays taken until `cudaFree`. In a function that is called again and again, the GPU runs
out of it.

The rule looks at local pointers that go only to kernels and to the runtime. It is silent where the pointer is
returned, stored or passed to anything else, and where the function calls `cudaDeviceReset`.
)",
    .bad = R"cu(
--- kernel.cu
bool has_room(size_t bytes) {
    char* block = nullptr;
    if (cudaMalloc(&block, bytes) != cudaSuccess) return false;
    return true;
}
)cu",
    .good = R"cu(
--- kernel.cu
bool has_room(size_t bytes) {
    char* block = nullptr;
    if (cudaMalloc(&block, bytes) != cudaSuccess) return false;
    return cudaFree(block) == cudaSuccess;
}
)cu",
    .check = check_functions<calls_runtime, judge>,
};

} // namespace cudagen::rules::device_memory_leak
