#include "linter/analysis/source/faults.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::unchecked_cuda_call {
namespace {

using namespace source;

bool can_fail_unseen(const Call& call) {
    const std::string_view name = call.name->text;
    return call.name->role == Role::runtime_function && call.certain && !call.of_member && !call.result_used &&
           (name.starts_with("cudaMalloc") || name.starts_with("cudaMemcpy") || name == "cudaHostAlloc" ||
            name.ends_with("Synchronize"));
}

bool drops_result(const Function& function) {
    return !function.runs_on_device() && std::ranges::any_of(function.calls, can_fail_unseen);
}

std::vector<Call> dropped_calls(const Unit& unit, const Function& function) {
    std::vector<Call> dropped;
    for (const Call& call : function.calls) {
        const bool checks = (call.result_used && icontains(call.name->text, "LastError")) ||
                            icontains(call.name->text, "LastCudaError");
        if (checks) dropped.clear();
        else if (can_fail_unseen(call) && !unit.declares(call.name)) dropped.push_back(call);
    }
    return dropped;
}

Faults judge(const Unit& unit) {
    Faults faults;
    for (const auto& [outline, certain] : unit.files) {
        std::vector<Call> dropped;
        for (const std::uint32_t index : outline->toolkit_callers)
            if (const Function& function = outline->functions[index]; certain && drops_result(function))
                append_all(dropped, dropped_calls(unit, function));
        if (dropped.empty()) continue;
        const Call& first = dropped.front();
        const std::string others =
            fmt::format(", like that of {} in this file", count_of(dropped.size() - 1, "more call"));
        faults.push_back({.severity = Severity::note,
                          .where = outline->file->span(first.begin, first.end),
                          .message = fmt::format("the result of {} is dropped{}", first.name->text,
                                                 dropped.size() > 1 ? others : ""),
                          .consequence = "a failure would go unnoticed",
                          .help = "compare each result with cudaSuccess, most easily in a macro"});
    }
    return faults;
}

} // namespace

extern constinit const Rule rule{
    .name = "unchecked-cuda-call",
    .code = "CG702",
    .severity = Severity::note,
    .summary = "The result of an allocation, copy or synchronisation is dropped",
    .explanation = R"(
These calls report trouble only through their result: no GPU, no memory left, or a kernel that crashed earlier.
A program that drops it goes on with data that was never computed.

The rule reports the first such call of a file. It is silent where the result is cast to `void`, and where the
function later uses the result of `cudaGetLastError`.
)",
    .bad = R"cu(
--- kernel.cu
bool fetch(float* host, const float* device, size_t bytes) {
    cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
    return true;
}
)cu",
    .good = R"cu(
--- kernel.cu
bool fetch(float* host, const float* device, size_t bytes) {
    return cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost) == cudaSuccess;
}
)cu",
    .check = check_units<judge>,
};

} // namespace cudagen::rules::unchecked_cuda_call
