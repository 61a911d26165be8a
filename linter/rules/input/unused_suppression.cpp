#include "linter/rule.h"

namespace cudagen::rules::unused_suppression {

// It has no check of its own: apply_suppressions() reports it, once the other rules have run.
extern constinit const Rule rule{
    .name = "unused-suppression",
    .code = "CG803",
    .severity = Severity::note,
    .summary = "A suppression comment matches no finding",
    .explanation = R"(
A `cudagen: ignore[RULE]` comment is left over from a fault that has been repaired, stands in the wrong place, or
misspells the rule. Left there, it would hide the next fault of its kind.

The rule is silent about a suppression whose rule did not run. A property sheet, .cmake file or .mk file may serve
several projects, so its suppressions are judged only when a folder that holds it is checked.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <!-- cudagen: ignore[arch-unsupported] -->
    <CodeGeneration>compute_86,sm_86</CodeGeneration>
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
};

} // namespace cudagen::rules::unused_suppression
