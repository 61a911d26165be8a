#include "linter/context.h"

namespace cudagen::rules::unreadable_project {
namespace {

void check(WorkspaceContext& context) {
    for (const ReadFailure& failure : context.workspace.failures)
        if (failure.kind == ReadFailure::Kind::unreadable)
            context.report(Severity::error, failure.project, failure.where, "", failure.message)
                .causes("nothing else in this project was checked");
}

} // namespace

extern constinit const Rule rule{
    .name = "unreadable-project",
    .code = "CG801",
    .severity = Severity::error,
    .summary = "A project cannot be parsed, or passes a limit",
    .explanation = R"(
The project, or a file that it imports, is not well-formed. MSBuild stops with MSB4025 or MSB4067, and CMake
with a parse error. The other projects are still checked.

The limits are 64 MiB a file, XML 100 deep, imports and calls 200 deep, 16 MiB for one value, and 40 million
steps of CMake a configuration.
)",
    .bad = R"(
--- App.vcxproj
<ItemGroup>
  <CudaCompile Include="filter.cu">
</ItemGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemGroup>
  <CudaCompile Include="filter.cu" />
</ItemGroup>
--- filter.cu
)",
    .check_workspace = check,
};

} // namespace cudagen::rules::unreadable_project
