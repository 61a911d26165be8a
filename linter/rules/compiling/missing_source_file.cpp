#include "linter/context.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace cudagen::rules::missing_source_file {
namespace {

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets) {
        // Files that are missing from one folder have one cause, such as a submodule that is not checked out.
        std::unordered_map<std::string_view, std::vector<const Source*>> by_folder;
        const bool all_missing =
            std::ranges::none_of(target.sources, [](const Source& source) { return source.exists.value_or(false); });
        for (const Source& source : target.sources) {
            const bool compiled = source.compiler == Compiler::nvcc || source.compiler == Compiler::host;
            if (target.certain && source.certain && compiled && !source.exists.value_or(true))
                by_folder[all_missing ? "" : paths::parent(source.path)].push_back(&source);
        }
        for (const auto& [folder, sources] : by_folder) {
            const std::string first = paths::relative(sources.front()->path, target.folder);
            context
                .report(Severity::warning, sources.front()->origin.span, first,
                        sources.size() == 1 ? first + " does not exist"
                                            : fmt::format("{} and {} more do not exist", first, sources.size() - 1))
                .causes(context.wording.missing_source)
                .advise("restore the file, check out the submodule that holds it, or remove it from the project");
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-source-file",
    .code = "CG609",
    .severity = Severity::warning,
    .summary = "A file that is to be compiled does not exist",
    .explanation = R"(
The build fails with C1083, "Cannot open source file", or CMake with "Cannot find source file". Files that are
missing from one folder make one finding.

The rule is silent for a file that the build generates, for a path that is not known, and where only the letter
case differs on Windows.
)",
    .bad = R"(
--- App.vcxproj
<ItemGroup>
  <CudaCompile Include="filter.cu" />
</ItemGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemGroup>
  <CudaCompile Include="filter.cu" />
</ItemGroup>
--- filter.cu
__global__ void filter() {}
)",
    .check = check,
};

} // namespace cudagen::rules::missing_source_file
