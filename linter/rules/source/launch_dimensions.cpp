#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace cudagen::rules::launch_dimensions {
namespace {

using namespace source;

/// Functions and conversions of the toolkit that do not look at the thread's place.
bool is_built_in(std::string_view name) {
    for (const std::string_view prefix : {"__", "atomic", "make_", "tex", "surf", "curand", "cuC"})
        if (name.starts_with(prefix)) return true;
    if (name.ends_with('f') && name != "printf") name.remove_suffix(1);
    return is_one_of(name, {"printf", "assert", "min",   "max",  "fmin", "fmax",  "abs",   "fabs", "sqrt",
                            "rsqrt",  "exp",    "log",   "log2", "pow",  "sin",   "cos",   "tan",  "tanh",
                            "floor",  "ceil",   "round", "fma",  "fmod", "atan2", "size_t"});
}

struct AxesInUse {
    AxesRead thread;
    AxesRead block;
};

/// Of the kernel and all that it calls; nothing if some of that is out of view.
std::optional<AxesInUse> axes_in_use(const FunctionInUnit& kernel) {
    constexpr std::size_t most_functions = 300;
    AxesInUse used;
    std::vector<FunctionInUnit> pending{kernel};
    std::unordered_set<const Word*> seen;
    const auto follow = [&](const Word* name) {
        if (!seen.insert(name).second) return true;
        const auto callees = kernel.unit->definitions_of(name);
        append_all(pending, callees);
        return !callees.empty() || is_built_in(name->text);
    };
    // A constructor is called without parentheses.
    for (const Variable& variable : kernel->body->variables)
        if (variable.type != nullptr && !variable.is_parameter) follow(variable.type);
    for (std::size_t next = 0; next < pending.size(); ++next) {
        const FunctionInUnit function = pending[next];
        if (next > most_functions || function->opaque ||
            function.outline->gap_mentions(function->where.begin, function->end, "Idx") ||
            !std::ranges::all_of(function->calls, follow, &Call::name))
            return std::nullopt;
        used.thread = {used.thread.y || function->thread_axes.y, used.thread.z || function->thread_axes.z};
        used.block = {used.block.y || function->block_axes.y, used.block.z || function->block_axes.z};
    }
    return used;
}

/// A macro out of view may stand for an index.
bool has_unknown_macro(const Scope& kernel) {
    return !kernel.unit.complete && std::ranges::any_of(kernel.body.tokens, [&](const Token& token) {
        return token.is_identifier() && token.text() == to_upper(token.text()) && token.text().size() > 1 &&
               kernel.variable_at(&token) == nullptr;
    });
}

struct WideAxis {
    bool of_block = false;
    std::string_view axis;
    std::int64_t extent = 0;
    Tokens argument;
};

std::vector<WideAxis> wide_axes(const Scope& scope, const Call& launch) {
    std::vector<WideAxis> wide;
    const auto configuration = scope.configuration_of(launch);
    for (std::size_t i = std::min<std::size_t>(2, configuration.size()); i-- > 0;)
        for (const std::string_view axis : {"y", "z"})
            if (const Integer extent = axis_of(scope, configuration[i], axis).value; extent > 1)
                wide.push_back({i == 1, axis, *extent, configuration[i]});
    return wide;
}

void judge(const Scope& scope, Faults& faults) {
    for (const Call* launch : launches_of(scope)) {
        const auto wide = wide_axes(scope, *launch);
        const auto kernel = wide.empty() ? std::nullopt : launched_kernel(scope, *launch);
        const auto used = kernel ? axes_in_use(*kernel) : std::nullopt;
        if (!used) continue;
        const auto ignored = std::ranges::find_if(wide, [&](const WideAxis& candidate) {
            const AxesRead& read = candidate.of_block ? used->thread : used->block;
            return !(candidate.axis == "y" ? read.y : read.z);
        });
        if (ignored == wide.end() || !(*kernel)->index_variable || has_unknown_macro(Scope(*kernel))) continue;
        const std::string index = fmt::format("{}.{}", ignored->of_block ? "threadIdx" : "blockIdx", ignored->axis);
        const std::string_view things = ignored->of_block ? "threads" : "blocks";
        faults.push_back(
            {.where = scope.span_of(ignored->argument),
             .subject = launch->name->text,
             .message = fmt::format("the launch has {} {} along {}, but {} never reads {}", ignored->extent, things,
                                    ignored->axis, launch->name->text, index),
             .consequence = fmt::format("{} {} do the same work on the same elements", ignored->extent, things),
             .help = fmt::format("work {} into the index, or launch along x alone", index),
             .related = {(*kernel)->where, "the kernel is defined"}});
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "launch-dimensions",
    .code = "CG706",
    .severity = Severity::warning,
    .summary = "A launch has a y or z extent that the kernel never reads",
    .explanation = R"(
Threads that differ only in an index that the kernel ignores all do the same work on the same elements. A 5 by 5
block with a kernel that reads only `threadIdx.x` handles 5 elements five times over, not 25 elements once.

The rule needs a constant extent above 1. It is silent where the kernel calls code that is not in view, or holds
assembly.
)",
    .bad = R"cu(
--- kernel.cu
__global__ void twice(float* matrix) { matrix[threadIdx.x] *= 2; }

cudaError_t double_matrix(float* matrix) {
    twice<<<1, dim3(5, 5)>>>(matrix);
    return cudaGetLastError();
}
)cu",
    .good = R"cu(
--- kernel.cu
__global__ void twice(float* matrix) { matrix[threadIdx.y * blockDim.x + threadIdx.x] *= 2; }

cudaError_t double_matrix(float* matrix) {
    twice<<<1, dim3(5, 5)>>>(matrix);
    return cudaGetLastError();
}
)cu",
    .check = check_functions<launches, judge>,
};

} // namespace cudagen::rules::launch_dimensions
