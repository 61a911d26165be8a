#include "formats/visual_studio/facts.h"
#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::setting_before_import {
namespace {

void check(RuleContext& context) {
    const msbuild::Facts* facts = msbuild::facts_of(context.configuration);
    const msbuild::CudaImport* props = facts ? facts->find_import(msbuild::CudaImport::Part::props) : nullptr;
    if (props == nullptr || !props->certain) return;
    for (const msbuild::WrittenSetting& lost : facts->lost_settings) {
        const bool is_property = lost.item_type.empty();
        if (!is_property && context.cuda_sources().empty()) continue;
        context
            .report(Severity::warning, lost.origin.statement, lost.name,
                    is_property ? fmt::format("{} is set after the CUDA .props has read it", lost.name)
                                : fmt::format("{} is set before the CUDA .props, which overwrites it", lost.name))
            .relate(props->origin.span, "the .props is imported")
            .causes(is_property ? "the build uses the toolkit's standard folder instead"
                                : "the build uses NVIDIA's default instead, without a warning")
            .advise(is_property ? "move it above the import"
                    : lost.origin.statement.file == props->origin.span.file
                        ? "move it below the import"
                        : "import this file after the .props, or move the setting to Directory.Build.targets")
            .fix(Intent::correction(Intent::Subject::order, lost.origin));
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "setting-before-import",
    .code = "CG508",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "A CUDA setting is on the wrong side of the CUDA .props import",
    .explanation = R"(
NVIDIA's .props sets its defaults without looking for an earlier value. A `CudaCompile` or `CudaLink` setting made
above that import, in a sheet imported before it, or in Directory.Build.props is lost without a warning. A lost
`CodeGeneration` shows up as "no kernel image is available for execution on the device". `CudaToolkitCustomDir` is
the reverse: the .props reads it, so it counts only above the import.

The rule is silent for a setting that is made again later, or that equals the default. The fix moves a setting
that is in the same file as the import.
)",
    .bad = R"xml(
--- App.vcxproj cuda=none
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props" />
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.targets" />
)xml",
    .good = R"xml(
--- App.vcxproj cuda=none
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props" />
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.targets" />
)xml",
    .check = check,
};

} // namespace cudagen::rules::setting_before_import
