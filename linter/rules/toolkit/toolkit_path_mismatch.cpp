#include "linter/analysis/build/toolkit_paths.h"
#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::toolkit_path_mismatch {
namespace {

/// Rewrites the version where the path spells it: v12.4, cuda-12.4 or CUDA_PATH_V12_4.
void offer_fix(Finding& finding, const Project& project, const Origin& origin, Version wrong, Version right) {
    for (const auto& [prefix, separator] : {std::pair{"v", "."}, {"cuda-", "."}, {"_V", "_"}}) {
        const auto spelled = [&, before = prefix, between = separator](Version version) {
            return fmt::format("{}{}{}{}", before, version.major, between, version.minor);
        };
        if (find_written(origin, spelled(wrong), project)) {
            finding.fix(Intent::correction(Intent::Subject::toolkit_paths, origin, spelled(right), spelled(wrong)));
            return;
        }
    }
}

void check(RuleContext& context) {
    const ToolkitUse& toolkit = context.configuration.toolkit;
    if (toolkit.is_assumed()) return;
    const Version expected = toolkit.named.value.value_or(toolkit.version);
    for (const WrittenToolkitPath& written : written_toolkit_paths(context.configuration)) {
        const Version found = written.path.version.value_or(expected);
        if (found == expected || found == toolkit.version) continue;
        Finding& finding =
            context
                .report(Severity::warning, written.entry->origin.span, found.str(),
                        fmt::format("this path leads into CUDA {}, but the project is built with {}", found.str(),
                                    expected.str()))
                .relate(toolkit.named.origin.span, fmt::format("CUDA {} is chosen", expected.str()))
                .causes("the folder may be missing, or headers, libraries and compiler of two versions will meet")
                .advise("use one toolkit throughout");
        offer_fix(finding, context.project, written.entry->origin, found, expected);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "toolkit-path-mismatch",
    .code = "CG504",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "A path names another toolkit version than the one that builds the project",
    .explanation = R"(
After an upgrade, the import often changes while a folder that was written out stays behind. The build then
fails with "The CUDA Toolkit directory does not exist" or LNK1104, or mixes the headers of one version with the
compiler of another.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <ClCompile>
    <AdditionalIncludeDirectories>$(CUDA_PATH_V11_8)\include</AdditionalIncludeDirectories>
  </ClCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <ClCompile>
    <AdditionalIncludeDirectories>$(CudaToolkitIncludeDir)</AdditionalIncludeDirectories>
  </ClCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::toolkit_path_mismatch
