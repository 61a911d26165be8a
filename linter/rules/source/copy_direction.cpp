#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/transfers.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::copy_direction {
namespace {

using namespace source;

/// "Host" or "Device"; empty for memory that can be either.
std::string_view side_of(const Memory& memory) {
    if (memory.kind == Memory::Kind::device) return "Device";
    return memory.is_pageable() ? "Host" : "";
}

/// Whether anything but its allocation has been given the device pointer so far.
bool is_filled_before(const Scope& scope, const Memory& device, const Token* point) {
    return device.variable != nullptr && std::ranges::any_of(device.variable->uses, [&](const Token* use) {
               const Call* call = use < point ? scope.argument_around(use).call : nullptr;
               return call != nullptr && kind_allocated_by(*call) == Memory::Kind::unknown;
           });
}

void judge(const Scope& scope, Faults& faults) {
    for (const Transfer& copy : transfers_of(scope)) {
        if (copy.buffers.size() != 2 || copy.direction.size() != 1 || !copy.direction[0].certain) continue;
        const std::string_view to = side_of(copy.buffers[0]);
        const std::string_view from = side_of(copy.buffers[1]);
        const std::string_view written = copy.direction[0].text();
        const std::string right = fmt::format("cudaMemcpy{}To{}", from, to);
        if (to.empty() || from.empty() || written == right || !written.starts_with("cudaMemcpy") ||
            !contains(written, "To"))
            continue;
        // With unified addressing the driver puts up with device memory that is called the host's, but not the reverse.
        const bool fails =
            (from == "Host" && contains(written, "DeviceTo")) || (to == "Host" && written.ends_with("Device"));
        const bool downloads = to == "Host";
        const bool order_agrees = to == from || is_filled_before(scope, copy.buffers[downloads ? 1 : 0],
                                                                 scope.name_of(*copy.call)) == downloads;
        const auto arguments = scope.arguments_of(*copy.call);
        Fault& fault = faults.emplace_back(Fault{
            .severity = fails ? Severity::error : Severity::warning,
            .where = scope.span_of(copy.direction),
            .subject = scope.text_of(arguments[0]),
            .message =
                fmt::format("the direction is {}, but the copy goes from {} in {} memory to {} in {} memory", written,
                            scope.text_of(arguments[1]), to_lower(from), scope.text_of(arguments[0]), to_lower(to)),
            .consequence =
                fails ? "the copy will fail with cudaErrorInvalidValue" : "CUDA leaves the outcome undefined",
            .help = order_agrees ? "pass " + right : "swap the two pointers, or pass " + right,
            .at_best = order_agrees ? FixSafety::safe : FixSafety::unsafe});
        if (const Span span = scope.editable_span(copy.direction)) fault.edits = {Intent::replace_text(span, right)};
    }
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "copy-direction",
        .code = "CG704",
        .severity = Severity::error,
        .fix = FixSafety::safe,
        .summary = "The direction of a copy contradicts where its two buffers are",
        .explanation = R"(
`cudaMemcpy` takes the destination first. With the wrong direction it fails with cudaErrorInvalidValue, "invalid
argument", and copies nothing. Where only device memory is taken for the host's, today's drivers do the copy although
CUDA does not promise it, so that is a warning.

The rule needs both buffers allocated in the same function. It is silent for `cudaMemcpyDefault`, and for managed,
pinned and registered memory. The fix changes the direction. It counts as unsafe where the order of the calls
suggests that the two pointers are swapped instead.
)",
        .bad = R"cu(
--- kernel.cu
cudaError_t upload(float** result) {
    float samples[4] = {1, 2, 3, 4};
    float* device = nullptr;
    if (cudaError_t error = cudaMalloc(&device, sizeof(samples))) return error;
    *result = device;
    return cudaMemcpy(device, samples, sizeof(samples), cudaMemcpyDeviceToHost);
}
)cu",
        .good = R"cu(
--- kernel.cu
cudaError_t upload(float** result) {
    float samples[4] = {1, 2, 3, 4};
    float* device = nullptr;
    if (cudaError_t error = cudaMalloc(&device, sizeof(samples))) return error;
    *result = device;
    return cudaMemcpy(device, samples, sizeof(samples), cudaMemcpyHostToDevice);
}
)cu",
        .check = check_functions<calls_runtime, judge>,
    };
    return definition;
}

} // namespace cudagen::rules::copy_direction
