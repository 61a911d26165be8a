#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/template_libraries.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/api.h"

#include <fmt/core.h>

namespace cudagen::rules::msvc_preprocessor {
namespace {

using namespace source;

void check(RuleContext& context) {
    const Configuration& configuration = context.configuration;
    if (!configuration.is_windows() || configuration.toolkit.version < Version{13, 2} ||
        icontains(configuration.toolset.value.value_or(""), "clang"))
        return;
    const bool is_remote = configuration.toolkit.is_assumed() && context.conventions.is_portable;
    const CompileOptions* reported = nullptr;
    for (const TargetSource& compiled : compiled_sources(context)) {
        if (&compiled.options == reported) continue;
        const Mention* header = checked_template_header(compiled, "CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR_WARNING");
        if (header == nullptr || host_may_get(compiled, "Zc:preprocessor")) continue;
        reported = &compiled.options;
        const bool is_cuda = compiled.source.compiler == Compiler::nvcc;
        Finding& finding =
            context
                .report(is_remote ? Severity::note : context.toolkit_error(), compiled.source.origin.span, "",
                        fmt::format("{} needs /Zc:preprocessor from CUDA 13.2 on, and {} is compiled without it",
                                    template_library_of(header->name), paths::filename(compiled.source.path)))
                .causes("Visual C++ will stop with C1189")
                .advise(is_cuda ? "pass -Xcompiler=/Zc:preprocessor to nvcc"
                                : "pass /Zc:preprocessor to the C++ compiler")
                .relate(header->where, "it is included");
        if (is_cuda)
            finding.fix_by_adding(compiled.target, Intent::Subject::host_arguments, "/Zc:preprocessor",
                                  compiled.options.arguments.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "msvc-preprocessor",
    .code = "CG607",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "Thrust, CUB or libcu++ is compiled with Visual C++'s traditional preprocessor",
    .explanation = R"(
From CUDA 13.2 these libraries stop with C1189, "MSVC/cl.exe with traditional preprocessor is used". The project's
`UseStandardPreprocessor` is for its C++ files only; nvcc needs `-Xcompiler=/Zc:preprocessor`.

It is a warning where the toolkit is only assumed, and a note for a CMake project that names none, which may never
be built on Windows. The rule is silent where `CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR_WARNING` is defined.
)",
    .bad = R"cu(
--- App.vcxproj cuda=13.2
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>-std=c++17 %(AdditionalOptions)</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
#include <thrust/device_vector.h>
)cu",
    .good = R"cu(
--- App.vcxproj cuda=13.2
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>-std=c++17 -Xcompiler=/Zc:preprocessor %(AdditionalOptions)</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
#include <thrust/device_vector.h>
)cu",
    .check = check,
};

} // namespace cudagen::rules::msvc_preprocessor
