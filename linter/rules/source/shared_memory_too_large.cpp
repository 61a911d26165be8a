#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/memory.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::shared_memory_too_large {
namespace {

using namespace source;

constexpr std::int64_t most_bytes = 49'152;

bool is_plain_kernel(const Function& function) { return function.space == Space::kernel && !function.is_template; }

/// The compiler drops an array that is never read, or whose indices are all constants.
bool is_kept(const Scope& kernel, const Variable& array) {
    const auto is_accessed = [&](bool Access::* how) {
        return std::ranges::any_of(array.uses, [&](const Token* use) {
            const auto access = access_at(use);
            return access && (*access).*how && !access->index.empty() && !kernel.constant(access->index) &&
                   kernel.may_run(use);
        });
    };
    return is_accessed(&Access::reads) && is_accessed(&Access::writes);
}

Integer bytes_of(const Scope& kernel, const Variable& array) {
    Integer bytes = array.pointer_depth == 0 && array.name->certain ? kernel.size_of_type(array.type) : std::nullopt;
    for (const Tokens extent : array.extents)
        bytes = checked_product(bytes, kernel.constant(extent));
    return bytes;
}

void judge(const Scope& kernel, Faults& faults) {
    const Word* name = kernel.function->name;
    std::int64_t total = 0;
    for (const Variable& variable : kernel.body.variables) {
        if (!variable.is_shared || !variable.is_array() || !is_kept(kernel, variable)) continue;
        total += bytes_of(kernel, variable).value_or(0);
        if (total <= most_bytes) continue;
        if (kernel.function->is_local && kernel.unit.callers_of(name).empty()) return;
        faults.push_back(
            {.severity = Severity::error,
             .where = kernel.span_of(variable.name),
             .subject = name->text,
             .message = fmt::format("{} declares at least {} bytes of shared memory; the limit is {}", name->text,
                                    total, most_bytes),
             .consequence = "nvcc will stop with \"uses too much shared data\"",
             .help = "make the arrays smaller, or declare one as extern __shared__, give its size in the launch, and "
                     "allow that size with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize"});
        return;
    }
}

void check(RuleContext& context) {
    const auto has_limit = [](const ArchitectureEntry& entry) { return entry.compiled_as.suffix != 'a'; };
    const auto is_assembled = [&](const ArchitectureEntry& entry) {
        return entry.certain && !entry.code.ptx && has_limit(entry);
    };
    for (const TargetSource& compiled : possible_sources(context)) {
        const Architectures& architectures = compiled.options.architectures;
        if (compiled.source.compiler != Compiler::nvcc ||
            (!architectures.entries.empty() && std::ranges::none_of(architectures.entries, has_limit)))
            continue;
        for (Fault fault : compiled.source.code->analysis<found_in_functions<Fault, is_plain_kernel, judge>>()) {
            if (!architectures.native && std::ranges::none_of(architectures.entries, is_assembled))
                fault.severity = Severity::warning;
            report(context, compiled, fault);
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "shared-memory-too-large",
    .code = "CG761",
    .severity = Severity::error,
    .summary = "A kernel declares more than 48 KiB of shared memory",
    .explanation = R"(
The `__shared__` arrays of a kernel may take 49,152 bytes together, however much the GPU has. Past that, ptxas stops
with "Entry function uses too much shared data". More is to be had only as `extern __shared__` memory.

The rule counts the arrays whose sizes constants settle, and that the kernel both writes and reads. It is silent for
templates, and where all architectures end in `a`, such as sm_90a, which allow more. It is a warning where the
architectures are not known, or only PTX is built.
)",
    .bad = R"cu(
--- App.vcxproj
--- kernel.cu
__global__ void flip(float* values) {
    __shared__ float tile[128][128];
    tile[threadIdx.y][threadIdx.x] = values[threadIdx.y * 32 + threadIdx.x];
    __syncthreads();
    values[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
)cu",
    .good = R"cu(
--- App.vcxproj
--- kernel.cu
__global__ void flip(float* values) {
    __shared__ float tile[32][32];
    tile[threadIdx.y][threadIdx.x] = values[threadIdx.y * 32 + threadIdx.x];
    __syncthreads();
    values[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
)cu",
    .check = check,
};

} // namespace cudagen::rules::shared_memory_too_large
