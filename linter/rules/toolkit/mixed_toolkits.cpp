#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::mixed_toolkits {
namespace {

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets) {
        if (!target.is_linked()) continue;
        const ToolkitUse* first = nullptr;
        const Target* first_target = nullptr;
        for (const Dependency& member : link_members(target)) {
            const ToolkitUse& toolkit =
                (member.configuration != nullptr ? *member.configuration : context.configuration).toolkit;
            if (!member.certain || !toolkit.named.value) continue;
            if (first == nullptr) {
                first = &toolkit;
                first_target = member.target;
            }
            if (toolkit.named.value == first->named.value || !member.target->compiles_cuda()) continue;
            const std::string version = toolkit.named.value->str();
            const std::string wanted = first->named.value->str();
            context
                .report(Severity::warning, toolkit.named.origin.span, version,
                        fmt::format("{} is built with CUDA {}, and linked with {}, which uses {}", member.target->name,
                                    version, first_target->name, wanted))
                .relate(first->named.origin.span, fmt::format("CUDA {} is chosen", wanted))
                .causes("objects of one toolkit will meet the runtime of another, which may fail at the link or at run "
                        "time")
                .advise("move both to one version with cudagen retarget")
                .fix({.subject = Intent::Subject::toolkit,
                      .value = wanted,
                      .old_value = version,
                      .at = toolkit.named.origin,
                      .project = member.project,
                      .configuration = member.configuration});
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "mixed-toolkits",
    .code = "CG505",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "Projects that link together use different toolkits",
    .explanation = R"(
A static library brings objects that expect the runtime of the toolkit that compiled them, and a link has only one
runtime. Across versions this ends in LNK2019 for a name such as `__cudaRegisterFatBinaryEnd`, or in
"nvlink fatal: Input file newer than toolkit".

The rule is silent for projects that are never linked together, and across a DLL boundary.
)",
    .bad = R"(
--- App.vcxproj cuda=12.6
<ItemGroup>
  <ProjectReference Include="Filters.vcxproj" />
</ItemGroup>
--- Filters.vcxproj cuda=12.4 type=StaticLibrary sources=blur.cu
)",
    .good = R"(
--- App.vcxproj cuda=12.6
<ItemGroup>
  <ProjectReference Include="Filters.vcxproj" />
</ItemGroup>
--- Filters.vcxproj cuda=12.6 type=StaticLibrary sources=blur.cu
)",
    .check = check,
};

} // namespace cudagen::rules::mixed_toolkits
