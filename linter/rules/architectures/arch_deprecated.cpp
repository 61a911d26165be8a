#include "linter/analysis/build/architecture_groups.h"
#include "linter/context.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::rules::arch_deprecated {
namespace {

void check(RuleContext& context) {
    const Toolkit* toolkit = context.toolkit();
    if (toolkit == nullptr || context.configuration.toolkit.is_assumed()) return;
    const auto is_deprecated = [&](const ArchitectureEntry& entry) {
        return toolkit->deprecates(entry.code.architecture);
    };
    for (const TargetSource& cuda : context.cuda_settings()) {
        for (const ArchitectureGroup& group : group_architectures(cuda.options.architectures, is_deprecated))
            context.report(Severity::note, group.where(), group.names(),
                           fmt::format("CUDA {}.0 drops {}", toolkit->version.major + 1, group.names()));
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-deprecated",
    .code = "CG405",
    .severity = Severity::note,
    .summary = "The next major toolkit drops an architecture",
    .explanation = R"(
The entry builds today, and will stop the build with "Unsupported gpu architecture" after the next major upgrade.
Keep it for as long as you support those GPUs. There is no fix, since removing it would drop GPUs that work today.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_61,sm_61;compute_86,sm_86</CodeGeneration>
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

} // namespace cudagen::rules::arch_deprecated
