#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::rules::launch_limits {
namespace {

using namespace source;

struct Limits {
    std::int64_t threads = 1024;
    std::array<std::int64_t, 3> block{1024, 1024, 64};
    std::array<std::int64_t, 3> grid{2'147'483'647, 65'535, 65'535};
};

constexpr int first_with_present_limits = 30;

Limits limits_of(int architecture) {
    if (architecture < 20) return {512, {512, 512, 64}, {65'535, 65'535, 1}};
    return architecture < first_with_present_limits ? Limits{.grid = {65'535, 65'535, 65'535}} : Limits{};
}

struct Shape {
    bool is_block = false;
    std::array<Integer, 3> extents;
    Span where;
    std::string kernel;
};

/// Completes "the block of KERNEL …"; empty if it is within the limits.
std::string excess_of(const Shape& shape, const Limits& limits) {
    const std::string_view things = shape.is_block ? "threads" : "blocks";
    Integer total = 1;
    for (const Integer extent : shape.extents) {
        if (extent && *extent <= 0) return fmt::format("has {} {}", *extent, things);
        total = checked_product(total, extent.value_or(1));
    }
    if (shape.is_block && total > limits.threads)
        return fmt::format("has {} threads; the limit is {}", *total, limits.threads);
    for (std::size_t i = 0; i < shape.extents.size(); ++i)
        if (const std::int64_t limit = (shape.is_block ? limits.block : limits.grid)[i]; shape.extents[i] > limit)
            return fmt::format("has {} {} along {}; the limit is {}", *shape.extents[i], things, "xyz"[i], limit);
    return {};
}

/// Those that some GPU refuses.
void add_doubtful_shapes(const Scope& scope, std::vector<Shape>& shapes) {
    for (const Call* launch : launches_of(scope)) {
        const auto configuration = scope.configuration_of(*launch);
        for (std::size_t i = 0; i < 2 && i < configuration.size(); ++i) {
            const auto extent = [&](std::string_view axis) { return axis_of(scope, configuration[i], axis).value; };
            Shape shape{
                i == 1, {extent("x"), extent("y"), extent("z")}, scope.span_of(configuration[i]), launch->name->text};
            if (!excess_of(shape, limits_of(0)).empty()) shapes.push_back(std::move(shape));
        }
    }
}

void check_shape(RuleContext& context, const TargetSource& compiled, const Shape& shape) {
    const Architectures& architectures = compiled.options.architectures;
    std::string excess = excess_of(shape, Limits{});
    Severity severity = Severity::error;
    if (excess.empty()) {
        const auto refuses = [&](const ArchitectureEntry& entry) {
            return entry.certain && entry.compiled_as.number < first_with_present_limits &&
                   !excess_of(shape, limits_of(entry.compiled_as.number)).empty();
        };
        const auto old = std::ranges::find_if(architectures.entries, refuses);
        if (old == architectures.entries.end()) return;
        excess = fmt::format("{} for compute_{}", excess_of(shape, limits_of(old->compiled_as.number)),
                             old->compiled_as.str());
        if (!architectures.is_complete() || !std::ranges::all_of(architectures.entries, refuses))
            severity = Severity::warning;
    }
    const std::string_view what = shape.is_block ? "block" : "grid";
    context
        .report(capped(compiled, severity), shape.where, fmt::format("{} {}", shape.kernel, what),
                fmt::format("the {} of {} {}", what, shape.kernel, excess))
        .causes("the launch will be refused, and the kernel will not run")
        .advise("use blocks of at most 256 or 512 threads, and round the number of blocks up");
}

void check(RuleContext& context) {
    for (const TargetSource& compiled : possible_sources(context))
        if (compiled.source.compiler == Compiler::nvcc)
            for (const Shape& shape :
                 compiled.source.code->analysis<found_in_functions<Shape, launches, add_doubtful_shapes>>())
                check_shape(context, compiled, shape);
}

} // namespace

extern constinit const Rule rule{
    .name = "launch-limits",
    .code = "CG705",
    .severity = Severity::error,
    .summary = "A block or grid is empty, or larger than a GPU accepts",
    .explanation = R"(
A block holds at most 1,024 threads, and 64 along z. A grid has at most 65,535 blocks along y and z. Before
capability 3.0 that holds for x too, and before 2.0 a block holds 512 threads. Past a limit, or with a zero, the
launch is refused with cudaErrorInvalidConfiguration or cudaErrorInvalidValue, and the kernel does not run.

The rule judges only sizes that constants settle. A limit of an old architecture gives a warning where the project
also builds for a newer one.
)",
    .bad = R"cu(
--- kernel.cu
__global__ void clear(float* image) { image[threadIdx.y * blockDim.x + threadIdx.x] = 0; }

cudaError_t clear_tile(float* image) {
    const dim3 block(64, 64);
    clear<<<1, block>>>(image);
    return cudaGetLastError();
}
)cu",
    .good = R"cu(
--- kernel.cu
__global__ void clear(float* image) { image[threadIdx.y * blockDim.x + threadIdx.x] = 0; }

cudaError_t clear_tile(float* image) {
    const dim3 block(32, 32);
    clear<<<1, block>>>(image);
    return cudaGetLastError();
}
)cu",
    .check = check,
};

} // namespace cudagen::rules::launch_limits
