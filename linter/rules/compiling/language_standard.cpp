#include "linter/analysis/build/host_standard.h"
#include "linter/analysis/source/template_libraries.h"
#include "linter/analysis/source/torch_headers.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "toolkit/api.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::rules::language_standard {
namespace {

using namespace source;

constexpr Version needs_cxx17{13, 0};

/// A project may name the standard twice, as a setting and as a flag.
void set_standard(const RuleContext& context, Finding& finding, const TargetSource& compiled, int standard,
                  FixSafety at_best) {
    const Setting<int>& present = compiled.options.standard;
    Intent intent{.subject = Intent::Subject::cuda_standard,
                  .value = fmt::format("{:02}", standard),
                  .at = present.origin,
                  .target = &compiled.target};
    finding.fix(intent, at_best);
    for (const Intent& further :
         align_host_standard(context.configuration, compiled.target, compiled.source, intent.value))
        finding.fix(further, at_best);
    const std::string same_flag = fmt::format("-std=c++{:02}", *present.value);
    for (const Entry& flag : compiled.options.arguments.entries) {
        if (!flag.text.ends_with(same_flag) || flag.origin.statement == present.origin.statement) continue;
        intent.at = flag.origin;
        finding.fix(intent, at_best);
    }
}

void check_toolkit_has_it(RuleContext& context, const TargetSource& compiled) {
    const Setting<int>& standard = compiled.options.standard;
    const Toolkit* toolkit = context.toolkit();
    if (toolkit == nullptr || standard.value <= toolkit->max_standard) return;
    Finding& finding =
        context
            .report(context.toolkit_error(), standard.origin.span, "",
                    fmt::format("{} has no C++{}; its newest standard is C++{:02}", context.toolkit_name(),
                                *standard.value, toolkit->max_standard))
            .causes("the build will stop before anything is compiled")
            .advise(fmt::format("compile CUDA as C++{:02}, or use a newer toolkit", toolkit->max_standard));
    set_standard(context, finding, compiled, toolkit->max_standard, FixSafety::unsafe);
}

/// Too uncertain for a finding, but whoever moves to CUDA 13 should know where to look.
void note_possible_need(RuleContext& context, const TargetSource& compiled) {
    const auto is_template_header = [](const Mention& header) { return !template_library_of(header.name).empty(); };
    const Mention* header = first_where(compiled.source.code->external_headers, is_template_header);
    if (header == nullptr || header->certain) return;
    context.unchecked(fmt::format("the demands of {} (C++17) on {}", template_library_of(header->name),
                                  paths::filename(header->where.file->path())),
                      "an #if that cannot be decided");
}

void check_template_libraries(RuleContext& context, const TargetSource& compiled) {
    const Setting<int>& standard = compiled.options.standard;
    // Every GCC that CUDA 13 is commonly used with defaults to C++17.
    const bool is_default = standard.is(0);
    if (!compiled.source.code || !standard.value || *standard.value >= 17 ||
        (is_default && !context.configuration.is_windows()))
        return;
    constexpr std::string_view waiver = "CCCL_IGNORE_DEPRECATED_CPP_DIALECT";
    const Mention* header = checked_template_header(compiled, waiver);
    if (header == nullptr && !is_default && !is_waived(compiled, waiver)) note_possible_need(context, compiled);
    if (header == nullptr || (is_default && host_may_get(compiled, "std:c++"))) return;
    const bool host_has_it = is_default && compiled.options.host_standard.value >= 17;
    Severity severity = host_has_it ? Severity::warning : context.toolkit_error();
    if (is_default && context.configuration.toolkit.is_assumed() && context.conventions.is_portable)
        severity = Severity::note;
    Finding& finding =
        context
            .report(severity, is_default ? compiled.source.origin.span : standard.origin.span, "",
                    fmt::format("{} needs C++17 from CUDA 13.0 on, but {} is compiled as {}",
                                template_library_of(header->name), paths::filename(compiled.source.path),
                                is_default ? "Visual C++'s default, C++14" : fmt::format("C++{:02}", *standard.value)))
            .causes(fmt::format("the compiler will stop with \"{} requires at least C++17\"",
                                template_library_of(header->name)))
            .advise(context.wording.use_cxx17)
            .relate(header->where, "it is included")
            .relate(host_has_it ? compiled.options.host_standard.origin.span : Span{},
                    "the standard is set for C++ files only");
    if (!context.configuration.torch) set_standard(context, finding, compiled, 17, FixSafety::safe);
    else
        finding.fix(
            {Intent::Action::remove, Intent::Subject::cuda_standard, "", "", standard.origin, &compiled.target});
}

void check(RuleContext& context) {
    check_torch_standard(context);
    for (const TargetSource& compiled : context.cuda_settings())
        check_toolkit_has_it(context, compiled);
    if (context.configuration.toolkit.version < needs_cxx17) return;
    for (const TargetSource& compiled : context.cuda_sources())
        check_template_libraries(context, compiled);
}

} // namespace

extern constinit const Rule rule{
    .name = "language-standard",
    .code = "CG606",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "The toolkit lacks the C++ standard, or Thrust or PyTorch needs a newer one",
    .explanation = R"(
An nvcc that is asked for a standard that it does not have stops with "Value 'c++20' is not defined for option
'std'". C++17 needs CUDA 11.0, and C++20 needs 12.0.

From CUDA 13.0, Thrust, CUB and libcu++ stop with "Thrust requires at least C++17". With Visual C++ the default is
C++14. The project's `LanguageStandard` did not reach nvcc up to CUDA 12.1, and is not known to since, so relying on
it is a warning. For a CMake project that names no toolkit, and may never be built on Windows, the default is a note.

The second part is silent where `CCCL_IGNORE_DEPRECATED_CPP_DIALECT` is defined.

PyTorch's headers stop with "C++17 or later compatible compiler is required" from torch 2.1, and need C++20 from 2.14.
PyTorch chooses a standard that suits it unless setup.py names one, so the fix takes the flag out.
)",
    .bad = R"cu(
--- App.vcxproj cuda=13.0
--- kernel.cu
#include <thrust/device_vector.h>
)cu",
    .good = R"cu(
--- App.vcxproj cuda=13.0
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>-std=c++17 %(AdditionalOptions)</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
--- kernel.cu
#include <thrust/device_vector.h>
)cu",
    .check = check,
};

} // namespace cudagen::rules::language_standard
