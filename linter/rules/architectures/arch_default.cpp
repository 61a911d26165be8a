#include "linter/analysis/build/architecture_groups.h"
#include "linter/context.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::arch_default {
namespace {

void check(RuleContext& context) {
    // The project does set one, and arch-default-too-late tells why it has no effect.
    if (context.conventions.ignores_set_architectures) return;
    for (const TargetSource& cuda : context.cuda_settings()) {
        const Architectures& architectures = cuda.options.architectures;
        if (!architectures.is_complete() || architectures.entries.empty() || !architectures.malformed.empty() ||
            !std::ranges::all_of(architectures.entries, &Origin::is_default, &ArchitectureEntry::origin))
            continue;
        const ArchitectureEntry& first = architectures.entries.front();
        context
            .report(Severity::note, first.origin.span, "",
                    fmt::format("no GPU architecture is set, so it changes with the toolkit; {} builds {}",
                                context.toolkit_name(), describe_architectures(architectures)))
            .advise(context.wording.set_architectures)
            .fix_by_setting(cuda.target, Intent::Subject::architectures, first.code.architecture.str(), first.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-default",
    .code = "CG406",
    .severity = Severity::note,
    .fix = FixSafety::unsafe,
    .summary = "No architecture is set, so it changes with the toolkit",
    .explanation = R"(
The default is the toolkit's oldest usual target: sm_30 in CUDA 10, sm_52 in 11 and 12, and sm_75 in 13. Newer GPUs
then run code that the driver compiles at start-up, without their newer features, and an upgrade of the toolkit
silently drops older GPUs.

The rule is silent where flags set an architecture.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <FastMath>true</FastMath>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::arch_default
