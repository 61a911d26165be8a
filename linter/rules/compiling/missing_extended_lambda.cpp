#include "linter/context.h"
#include "source/unit.h"
#include "support/files/paths.h"

#include <fmt/core.h>

namespace cudagen::rules::missing_extended_lambda {
namespace {

using namespace source;

bool has_device_lambda(const Function& function) {
    return function.device_lambda && !function.runs_on_device() && !function.has_unknown_specifier;
}

Span first_device_lambda(const Unit& unit) {
    for (const FunctionInUnit& function : unit.notable_functions(has_device_lambda))
        if (!function->is_template || unit.is_emitted(function)) return function->device_lambda;
    return {};
}

void check(RuleContext& context) {
    for (const auto& [target, source, options] : context.cuda_sources()) {
        const Span lambda =
            source.code && options.extended_lambda.is(false) ? source.code->analysis<first_device_lambda>() : Span{};
        if (!lambda) continue;
        const std::string flag =
            context.configuration.toolkit.version < Version{10, 1} ? "--expt-extended-lambda" : "--extended-lambda";
        context
            .report(Severity::error, lambda, "",
                    fmt::format("a __device__ lambda in host code needs {}, which {} is compiled without", flag,
                                paths::filename(source.path)))
            .causes("nvcc will stop with \"annotation on lambda requires --extended-lambda\"")
            .advise(fmt::format("pass {} to nvcc", flag))
            .fix_by_adding(target, Intent::Subject::nvcc_arguments, flag, options.arguments.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-extended-lambda",
    .code = "CG608",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "Host code has a __device__ lambda, and nvcc is not told to allow it",
    .explanation = R"(
nvcc stops with "__host__ or __device__ annotation on lambda requires --extended-lambda nvcc flag". Before CUDA 10.1
the flag is spelled `--expt-extended-lambda`, which later releases take too.
)",
    .bad = R"cu(
--- App.vcxproj
--- kernel.cu
template <class Work> __global__ void run(Work work) { work(); }

cudaError_t clear(float* value) {
    run<<<1, 1>>>([=] __device__() { *value = 0; });
    return cudaGetLastError();
}
)cu",
    .good = R"cu(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>--extended-lambda %(AdditionalOptions)</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
template <class Work> __global__ void run(Work work) { work(); }

cudaError_t clear(float* value) {
    run<<<1, 1>>>([=] __device__() { *value = 0; });
    return cudaGetLastError();
}
)cu",
    .check = check,
};

} // namespace cudagen::rules::missing_extended_lambda
