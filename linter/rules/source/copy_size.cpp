#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/transfers.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::copy_size {
namespace {

using namespace source;

std::vector<Intent> replacing_size(const Scope& scope, const Transfer& transfer, const std::string& text) {
    const Span span = scope.editable_span(transfer.size_argument);
    return span && !text.empty() ? std::vector{Intent::replace_text(span, text)} : std::vector<Intent>{};
}

/// How the size of the whole buffer is written, if that still means the same at the transfer; otherwise empty.
std::string whole_size(const Scope& scope, const Transfer& transfer) {
    for (const Memory& buffer : transfer.buffers) {
        if (!buffer.from_start || buffer.variable == nullptr) return {};
        if (buffer.variable->is_array() && !buffer.variable->is_parameter)
            return fmt::format("sizeof({})", buffer.variable->name->text());
    }
    for (const Memory& buffer : transfer.buffers) {
        const Tokens written = buffer.size_argument;
        if (!written.empty() && buffer.bytes->counts_bytes && !buffer.bytes->equals(transfer.size) &&
            scope.editable_span(written) && scope.means_the_same_at(written, transfer.size_argument.data()))
            return scope.text_of(written);
    }
    return {};
}

std::optional<Fault> counts_elements(const Scope& scope, const Transfer& transfer, const Memory& buffer) {
    const Integer element = scope.size_of_type(buffer.element_type);
    // A literal factor of the element's size may be meant as its sizeof.
    const auto is_element_size = [&](const Token& token) { return token.is(std::to_string(*element)); };
    const auto product = as_binary(scope.resolved(transfer.size_argument));
    if (element.value_or(1) == 1 || transfer.size.counts_bytes || transfer.size.is(*element) || !buffer.from_start ||
        (product && (std::ranges::any_of(product->left, is_element_size) ||
                     std::ranges::any_of(product->right, is_element_size))) ||
        !is_element_count(scope, transfer, buffer))
        return std::nullopt;
    const std::string size = scope.text_of(transfer.size_argument);
    const bool is_sum = as_binary(transfer.size_argument).value_or(BinaryExpression{.operation = "*"}).operation != "*";
    const std::string bytes =
        fmt::format("{} * sizeof({})", is_sum ? '(' + size + ')' : size, buffer.element_type->text);
    return Fault{.message = fmt::format("{} counts bytes, but {} is the number of elements in {}",
                                        transfer.call->name->text, size, buffer.variable->name->text()),
                 .consequence = fmt::format("only 1/{} of the data is covered", *element),
                 .help = "pass " + bytes,
                 .edits = replacing_size(scope, transfer, bytes)};
}

/// The `p` of a factor `sizeof(p)`, where that is a pointer to something other than pointers.
const Variable* measured_pointer(const Scope& scope, Tokens size, int depth = 0) {
    size = scope.resolved(size);
    if (const auto product = as_binary(size); product && product->operation == "*" && depth < 4) {
        const Variable* left = measured_pointer(scope, product->left, depth + 1);
        return left != nullptr ? left : measured_pointer(scope, product->right, depth + 1);
    }
    const Tokens operand = sizeof_operand(size);
    const Variable* variable = operand.size() == 1 ? scope.variable_at(operand.data()) : nullptr;
    const bool is_pointer =
        variable != nullptr && variable->pointer_depth == 1 && (variable->is_parameter || !variable->is_array());
    return is_pointer ? variable : nullptr;
}

std::optional<Fault> measures_pointer(const Scope& scope, const Transfer& transfer) {
    const Variable* pointer = measured_pointer(scope, transfer.size_argument);
    const auto holds_data = [](const Memory& buffer) { return buffer.element_type != nullptr && buffer.from_start; };
    if (pointer == nullptr || !std::ranges::all_of(transfer.buffers, holds_data) ||
        !has_item(transfer.buffers, pointer, &Memory::variable))
        return std::nullopt;
    const bool stands_alone = !sizeof_operand(scope.resolved(transfer.size_argument)).empty();
    if (!stands_alone && scope.size_of_type(pointer->type) == 8) return std::nullopt;
    return Fault{.message = fmt::format("sizeof({0}) is the size of the pointer, not of what {0} points to",
                                        pointer->name->text()),
                 .consequence = stands_alone ? "only 8 bytes are covered" : "each element is taken for 8 bytes",
                 .help = fmt::format("pass the number of elements times sizeof(*{})", pointer->name->text()),
                 .edits = replacing_size(scope, transfer, whole_size(scope, transfer))};
}

std::optional<Fault> covers_one_element(const Scope& scope, const Transfer& transfer) {
    const Token* use = whole_use_after(scope, transfer);
    if (use == nullptr) return std::nullopt;
    const Memory& buffer = transfer.buffers.front();
    return Fault{.message = fmt::format("{} {} one {}, but {} is used as a whole array", transfer.call->name->text,
                                        transfer.allocates ? "allocates" : "covers only", buffer.element_type->text,
                                        buffer.variable->name->text()),
                 .consequence = "only the first element will be right",
                 .help = fmt::format("multiply {} by the number of elements", scope.text_of(transfer.size_argument)),
                 .related = {scope.span_of(use), "the array is used"},
                 .edits = replacing_size(scope, transfer, whole_size(scope, transfer))};
}

std::optional<Fault> exceeds(const Scope& scope, const Transfer& transfer, const Memory& buffer) {
    if (transfer.allocates || !buffer.bytes || buffer.variable == nullptr ||
        buffer.bytes->unknowns != transfer.size.unknowns || buffer.bytes->factor <= 0 ||
        buffer.bytes->factor >= transfer.size.factor)
        return std::nullopt;
    const std::string_view name = buffer.variable->name->text();
    return Fault{.message = transfer.size.unknowns.empty()
                                ? fmt::format("{} covers {} bytes, but {} has only {}", transfer.call->name->text,
                                              transfer.size.factor, name, buffer.bytes->factor)
                                : fmt::format("{} covers more bytes than {} has", transfer.call->name->text, name),
                 .consequence = buffer.kind == Memory::Kind::device ? "the call will fail with cudaErrorInvalidValue"
                                                                    : "it runs past the end of the buffer",
                 .help = "allocate and copy the same number of bytes",
                 .related = {scope.span_of(buffer.origin), fmt::format("{} is allocated", name)}};
}

std::optional<Fault> fault_of(const Scope& scope, const Transfer& transfer,
                              const std::vector<const Token*>& too_small) {
    if (auto fault = measures_pointer(scope, transfer)) return fault;
    for (const Memory& buffer : transfer.buffers)
        if (auto fault = counts_elements(scope, transfer, buffer)) return fault;
    if (auto fault = covers_one_element(scope, transfer)) return fault;
    for (const Memory& buffer : transfer.buffers)
        if (auto fault = exceeds(scope, transfer, buffer); fault && !has_item(too_small, buffer.origin)) return fault;
    return std::nullopt;
}

void judge(const Scope& scope, Faults& faults) {
    std::vector<const Token*> too_small;
    for (const Transfer& transfer : transfers_of(scope)) {
        auto fault = fault_of(scope, transfer, too_small);
        if (!fault) continue;
        if (transfer.allocates) too_small.push_back(scope.name_of(*transfer.call));
        fault->where = scope.span_of(transfer.size_argument);
        fault->subject = scope.text_of(scope.arguments_of(*transfer.call).front());
        faults.push_back(std::move(*fault));
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "copy-size",
    .code = "CG703",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "The size of an allocation or copy is not the size of the data",
    .explanation = R"(
`cudaMalloc`, `cudaMemcpy` and `cudaMemset` count bytes. The rule finds four slips, none of which nvcc warns of:

- The size is the number of elements, so only a part of the array is copied.
- The size is `sizeof` a pointer, which is 8 whatever it points to.
- The size is that of one element, and the whole array is then used. Only the first result is right.
- The size exceeds an allocation in the same function.

It is silent for byte buffers, pitched memory, and a single value that is used as one, such as a reduction's result.
)",
    .bad = R"cu(
--- kernel.cu
cudaError_t upload(const float* samples, int count, float** result) {
    float* device = nullptr;
    if (cudaError_t error = cudaMalloc(&device, count * sizeof(float))) return error;
    *result = device;
    return cudaMemcpy(device, samples, count, cudaMemcpyHostToDevice);
}
)cu",
    .good = R"cu(
--- kernel.cu
cudaError_t upload(const float* samples, int count, float** result) {
    float* device = nullptr;
    if (cudaError_t error = cudaMalloc(&device, count * sizeof(float))) return error;
    *result = device;
    return cudaMemcpy(device, samples, count * sizeof(float), cudaMemcpyHostToDevice);
}
)cu",
    .check = check_functions<calls_runtime, judge>,
};

} // namespace cudagen::rules::copy_size
