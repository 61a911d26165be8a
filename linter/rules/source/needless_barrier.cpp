#include "linter/analysis/source/faults.h"
#include "model/edit/text_edit.h"

#include <fmt/core.h>

namespace cudagen::rules::needless_barrier {
namespace {

using namespace source;

bool ends_with_barrier(const Function& function) {
    return function.space == Space::kernel && !function.opaque && !function.calls.empty() &&
           function.calls.back().is("__syncthreads") && function.calls.back().certain;
}

void judge(const Scope& scope, Faults& faults) {
    const Function& kernel = *scope.function.function;
    const Call& last = kernel.calls.back();
    const Token* name = scope.name_of(last);
    const Token* semicolon = scope.end_of(last) + 1;
    if (name->from_macro || semicolon->from_macro || !name[-1].is_any(";{}") ||
        semicolon + 1 != &scope.body.tokens.back() || scope.function.outline->gap_mentions(last.begin, kernel.end, ""))
        return;
    const SourceFile& file = *kernel.where.file;
    const Span statement = file.span(name->begin, semicolon->end);
    faults.push_back(
        {.severity = Severity::note,
         .where = statement,
         .subject = kernel.name->text,
         .message = fmt::format("__syncthreads() does nothing as the last statement of {}", kernel.name->text),
         .help = "delete it",
         .edits = {Intent::replace_text(edit::with_own_lines(statement), "")}});
}

} // namespace

extern constinit const Rule rule{
    .name = "needless-barrier",
    .code = "CG712",
    .severity = Severity::note,
    .fix = FixSafety::safe,
    .summary = "A kernel ends with __syncthreads()",
    .explanation = R"(
A barrier orders what comes before it and what comes after. At the end of a kernel nothing comes after. It does not
make the host wait either; `cudaDeviceSynchronize` does that.
)",
    .bad = R"cu(
--- kernel.cu
__global__ void clear(float* values) {
    values[threadIdx.x] = 0;
    __syncthreads();
}
)cu",
    .good = R"cu(
--- kernel.cu
__global__ void clear(float* values) {
    values[threadIdx.x] = 0;
}
)cu",
    .check = check_functions<ends_with_barrier, judge>,
};

} // namespace cudagen::rules::needless_barrier
