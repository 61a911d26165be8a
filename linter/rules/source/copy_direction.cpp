#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/transfers.h"
#include "support/text/strings.h"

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

/// The last place before `point` where a call, other than its allocation, is given the device pointer.
const Token* last_filling(const Scope& scope, const Memory& device, const Token* point) {
    const Token* last = nullptr;
    if (device.variable == nullptr) return last;
    for (const Token* use : device.variable->uses)
        if (const Call* call = use < point ? scope.argument_around(use).call : nullptr;
            call != nullptr && kind_allocated_by(*call) == Memory::Kind::unknown)
            last = use;
    return last;
}

bool is_written_between(const Memory& host, const Token* first, const Token* last) {
    return host.variable != nullptr && std::ranges::any_of(host.variable->uses, [&](const Token* use) {
               const auto access = first < use && use < last ? access_at(use) : std::nullopt;
               return access && access->writes;
           });
}

enum class Slip { direction, pointers, either };

/// Data is copied from the side that was filled last.
Slip slip_in(const Scope& scope, const Transfer& copy, bool downloads) {
    const Token* point = scope.name_of(*copy.call);
    const Token* filled = last_filling(scope, copy.buffers[downloads ? 1 : 0], point);
    if (filled != nullptr && is_written_between(copy.buffers[downloads ? 0 : 1], filled, point)) return Slip::either;
    return (filled != nullptr) == downloads ? Slip::direction : Slip::pointers;
}

std::vector<Intent> swapping(const Scope& scope, Tokens first, Tokens second) {
    const Span one = scope.editable_span(first);
    const Span other = scope.editable_span(second);
    if (!one || !other) return {};
    return {Intent::replace_text(one, std::string(text_of(other))),
            Intent::replace_text(other, std::string(text_of(one)))};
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
        Slip slip = to == from ? Slip::direction : slip_in(scope, copy, to == "Host");
        if (slip == Slip::pointers && written != fmt::format("cudaMemcpy{}To{}", to, from)) slip = Slip::either;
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
            .help = slip == Slip::direction ? "pass " + right : "swap the two pointers, or pass " + right,
            .at_best = slip == Slip::direction ? FixSafety::safe : FixSafety::unsafe});
        const Span direction = scope.editable_span(copy.direction);
        if (slip == Slip::pointers) fault.edits = swapping(scope, arguments[0], arguments[1]);
        else if (slip == Slip::direction && direction) fault.edits = {Intent::replace_text(direction, right)};
    }
}

} // namespace

extern constinit const Rule rule{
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
pinned and registered memory. The fix changes the direction. Where the order of the calls shows that the two
pointers are swapped instead, an unsafe fix swaps them; where it could be either, there is none.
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

} // namespace cudagen::rules::copy_direction
