#include "linter/context.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

namespace cudagen::rules::missing_project {
namespace {

void check(WorkspaceContext& context) {
    for (const ReadFailure& failure : context.workspace.failures)
        if (failure.kind == ReadFailure::Kind::missing && failure.concerns_cuda)
            context
                .report(Severity::warning, failure.project, failure.where, std::string(trim(text_of(failure.where))),
                        failure.message)
                .causes("the build will fail with MSB3202")
                .advise("restore the project, check out the submodule that holds it, or remove the entry");
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-project",
    .code = "CG802",
    .severity = Severity::warning,
    .summary = "A solution or a reference names a C++ project that does not exist",
    .explanation = R"(
MSBuild stops with MSB3202, "The project file was not found", and Visual Studio shows the project as unloaded.
What that project would bring to a link is treated as unknown.
)",
    .bad = R"(
--- App.vcxproj
<ItemGroup>
  <ProjectReference Include="Filters.vcxproj" />
</ItemGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemGroup>
  <ProjectReference Include="Filters.vcxproj" />
</ItemGroup>
--- Filters.vcxproj type=StaticLibrary sources=blur.cu
)",
    .check_workspace = check,
};

} // namespace cudagen::rules::missing_project
