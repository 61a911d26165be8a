#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_bounds_check {
namespace {

using namespace source;

struct Rounding {
    Tokens count;
    Tokens divisor;
    /// `n / b + 1` adds a block even where `b` divides `n`.
    bool always_adds = false;
};

std::optional<BinaryExpression> split_at(const Scope& scope, Tokens expression, std::string_view operation) {
    const auto binary = as_binary(scope.resolved(expression));
    return binary && binary->operation == operation ? binary : std::nullopt;
}

/// The `n` of `n + b - 1`, `n + (b - 1)` or `n + 255`.
Tokens count_in_sum(const Scope& scope, Tokens sum, Tokens divisor) {
    const Size block = size_of_expression(scope, divisor);
    const auto less_one = [&](Tokens expression) {
        const auto difference = split_at(scope, expression, "-");
        return difference && scope.constant(difference->right) == 1 ? difference->left : Tokens{};
    };
    if (const auto terms = split_at(scope, less_one(sum), "+"))
        return size_of_expression(scope, terms->right).equals(block) ? terms->left : Tokens{};
    const auto terms = split_at(scope, sum, "+");
    if (!terms) return {};
    const Integer added = scope.constant(terms->right);
    return (added && block.is(*added + 1)) || size_of_expression(scope, less_one(terms->right)).equals(block)
               ? terms->left
               : Tokens{};
}

std::optional<Rounding> rounding_of(const Scope& scope, Tokens blocks) {
    if (const auto quotient = split_at(scope, blocks, "/")) {
        const Tokens count = count_in_sum(scope, quotient->left, quotient->right);
        return count.empty() ? std::nullopt : std::optional(Rounding{count, quotient->right});
    }
    if (const auto sum = split_at(scope, blocks, "+"); sum && scope.constant(sum->right) == 1) {
        const auto quotient = split_at(scope, sum->left, "/");
        if (!quotient) return std::nullopt;
        const auto difference = split_at(scope, quotient->left, "-");
        if (difference && scope.constant(difference->right) == 1) return Rounding{difference->left, quotient->right};
        return Rounding{quotient->left, quotient->right, true};
    }
    const auto call = as_call(scope.resolved(blocks));
    if (call && is_one_of(call->name, {"ceil", "ceilf"}) && call->arguments.size() == 1)
        if (const auto quotient = split_at(scope, call->arguments[0], "/"))
            return Rounding{quotient->left, quotient->right};
    if (call && call->arguments.size() == 2 && icontains(call->name, "div") &&
        (icontains(call->name, "up") || icontains(call->name, "ceil")))
        return Rounding{call->arguments[0], call->arguments[1]};
    return std::nullopt;
}

bool may_leave_spare_threads(const Scope& scope, const Rounding& rounding) {
    const Size count = size_of_expression(scope, rounding.count);
    const Size divisor = size_of_expression(scope, rounding.divisor);
    const bool divides = divisor.factor > 0 && count.factor % divisor.factor == 0 &&
                         std::ranges::includes(count.unknowns, divisor.unknowns);
    // `assert(n % 256 == 0)` and its kin.
    const Variable* variable = scope.variable_of(rounding.count);
    const bool is_tested =
        variable != nullptr && std::ranges::any_of(variable->uses, [](const Token* use) { return use[1].is('%'); });
    return rounding.always_adds || (!divides && !is_tested);
}

/// `blockIdx.x * blockDim.x + threadIdx.x`, in any order.
bool is_global_index(Tokens value, std::string_view axis) {
    const auto has = [&](std::string_view text) { return std::ranges::count(value, text, &Token::text); };
    const auto sum = as_binary(without_casts(value));
    return sum && sum->operation == "+" && has("+") == 1 && has("*") == 1 && has(axis) == 3 && has("blockIdx") == 1 &&
           has("blockDim") == 1 && has("threadIdx") == 1;
}

/// `row * width + column`, where the two are the thread's places along x and y.
bool is_place_in_plane(const Scope& kernel, Tokens value) {
    const auto sum = split_at(kernel, value, "+");
    const auto is_along = [&](Tokens index, std::string_view axis) {
        return is_global_index(kernel.resolved(index), axis);
    };
    const auto fits = [&](Tokens rows, Tokens column, std::string_view across, std::string_view down) {
        const auto product = split_at(kernel, rows, "*");
        return product && is_along(column, across) && (is_along(product->left, down) || is_along(product->right, down));
    };
    return sum && (fits(sum->left, sum->right, "x", "y") || fits(sum->left, sum->right, "y", "x") ||
                   fits(sum->right, sum->left, "x", "y") || fits(sum->right, sum->left, "y", "x"));
}

bool tests_its_place(const Scope& kernel) {
    const auto is_placed = [&](Tokens condition) { return depends_on(kernel, condition, "blockIdx"); };
    const Function& function = *kernel.function.function;
    return function.opaque || kernel.function.outline->gap_mentions(function.where.begin, function.end, "if") ||
           std::ranges::any_of(kernel.body.blocks, is_placed, &Block::condition) ||
           std::ranges::any_of(kernel.body.tokens, [](const Token& token) {
               return token.is('?') || token.is("return") || token.is("assert");
           });
}

/// The first `p[i]` whose `i` is the thread's place in the grid.
const Token* unguarded_access(const Scope& kernel, const Variable& pointer, bool in_plane) {
    const auto found = std::ranges::find_if(pointer.uses, [&](const Token* use) {
        const auto access = access_at(use);
        return access && use->certain &&
               (in_plane ? is_place_in_plane(kernel, access->index)
                         : is_global_index(kernel.resolved(access->index), "x")) &&
               kernel.last_change_before(use) == nullptr;
    });
    return found != pointer.uses.end() ? *found : nullptr;
}

/// Whether the buffer ends with the count: its allocation says so, or the kernel is told the count and ignores it.
bool ends_at_count(const Scope& scope, const Scope& kernel, const std::vector<Tokens>& arguments, std::size_t index,
                   const Size& count) {
    const Memory memory = memory_of(scope, arguments[index]);
    if (memory.bytes)
        return memory.from_start && memory.bytes->equals(count.times(element_size(scope, memory.element_type)));
    for (std::size_t i = 0; i < arguments.size(); ++i)
        if (const Variable* parameter = parameter_at(kernel, i); parameter == nullptr || parameter->uses.empty())
            if (size_of_expression(scope, arguments[i]).equals(count)) return true;
    return false;
}

void judge_launch(const Scope& scope, const Call& launch, Faults& faults) {
    const auto configuration = scope.configuration_of(launch);
    if (configuration.size() < 2) return;
    const auto rounding = rounding_of(scope, axis_of(scope, configuration[0], "x").expression);
    const auto launched = rounding ? launched_kernel(scope, launch) : std::nullopt;
    if (!launched) return;
    const auto rows = rounding_of(scope, axis_of(scope, configuration[0], "y").expression);
    const bool has_spare_columns = may_leave_spare_threads(scope, *rounding);
    if (!has_spare_columns && !(rows && may_leave_spare_threads(scope, *rows))) return;
    const Size width = size_of_expression(scope, rounding->count);
    const Scope kernel(*launched);
    if (tests_its_place(kernel)) return;
    const auto arguments = scope.arguments_of(launch);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Variable* parameter = parameter_at(kernel, i);
        if (parameter == nullptr) continue;
        const Token* access = has_spare_columns ? unguarded_access(kernel, *parameter, false) : nullptr;
        const bool in_plane = access == nullptr && rows;
        if (in_plane) access = unguarded_access(kernel, *parameter, true);
        if (access == nullptr || !ends_at_count(scope, kernel, arguments, i,
                                                in_plane ? width.times(size_of_expression(scope, rows->count)) : width))
            continue;
        faults.push_back({.where = kernel.span_of(access),
                          .subject = launch.name->text,
                          .message = fmt::format("{} indexes {} without a bounds check, but its grid is rounded up",
                                                 launch.name->text, access->text()),
                          .consequence = "the spare threads of the last block run past the end of the array",
                          .help = "pass the number of elements, and return early where the index is not below it",
                          .related = {scope.span_of(configuration[0]), "the grid is rounded up"}});
        return;
    }
}

void judge(const Scope& scope, Faults& faults) {
    for (const Call* launch : launches_of(scope))
        judge_launch(scope, *launch, faults);
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-bounds-check",
    .code = "CG707",
    .severity = Severity::warning,
    .summary = "The grid is rounded up, and the kernel does not test its index",
    .explanation = R"(
With `(n + threads - 1) / threads` blocks, the last block has threads past the end of the data whenever `n` is no
multiple of `threads`. Unless they return early, they read and write memory that belongs to something else. That
seldom crashes, so it shows as wrong values elsewhere.

The rule is silent where the index is compared with anything, as in a grid-stride loop, where constants show that
the grid fits exactly, and where the allocation is padded.
)",
    .bad = R"cu(
--- kernel.cu
__global__ void twice(float* values, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] *= 2;
}

cudaError_t double_all(float* values, int count) {
    twice<<<(count + 255) / 256, 256>>>(values, count);
    return cudaGetLastError();
}
)cu",
    .good = R"cu(
--- kernel.cu
__global__ void twice(float* values, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= 2;
}

cudaError_t double_all(float* values, int count) {
    twice<<<(count + 255) / 256, 256>>>(values, count);
    return cudaGetLastError();
}
)cu",
    .check = check_functions<launches, judge>,
};

} // namespace cudagen::rules::missing_bounds_check
