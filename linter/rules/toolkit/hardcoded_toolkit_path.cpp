#include "linter/analysis/build/toolkit_paths.h"
#include "linter/context.h"
#include "support/files/paths.h"
#include "toolkit/toolkit_path.h"

#include <algorithm>

namespace cudagen::rules::hardcoded_toolkit_path {
namespace {

void check(RuleContext& context) {
    if (context.conventions.is_generated) return;
    for (const WrittenToolkitPath& written : written_toolkit_paths(context.configuration)) {
        const Entry& entry = *written.entry;
        if (!written.path.written_out) continue;
        Finding& finding =
            context
                .report(Severity::note, entry.origin.span, "",
                        "the toolkit's folder is written out, which ties the project to one machine and version")
                .advise(context.wording.use_toolkit_variable);
        if (written.list == Intent::Subject::toolkit_paths) continue;
        // The rest as it was written, since letter case matters on Linux.
        const std::string path = paths::normalize(entry.text);
        const std::string rest = path.substr(path.size() - std::min(path.size(), written.path.rest.size()));
        finding.fix_by_replacing(*written.target, written.list, entry, paths::resolve(toolkit_root(), rest));
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "hardcoded-toolkit-path",
    .code = "CG506",
    .severity = Severity::note,
    .fix = FixSafety::unsafe,
    .summary = "An absolute path into the toolkit is written out",
    .explanation = R"(
The project builds only where the toolkit has that version and folder. Elsewhere it fails with C1083 or LNK1104,
and after an upgrade it silently keeps using the old files.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <ClCompile>
    <AdditionalIncludeDirectories>C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.4\include</AdditionalIncludeDirectories>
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

} // namespace cudagen::rules::hardcoded_toolkit_path
