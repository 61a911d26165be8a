#include "formats/visual_studio/facts.h"
#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::toolkit_import_mismatch {
namespace {

using msbuild::CudaImport;

std::string file_name(const CudaImport& import) {
    return fmt::format("CUDA {}.{}", import.version.value->str(),
                       import.part == CudaImport::Part::props ? "props" : "targets");
}

void check(RuleContext& context) {
    const msbuild::Facts* facts = msbuild::facts_of(context.configuration);
    const CudaImport* props = facts ? facts->find_import(CudaImport::Part::props) : nullptr;
    if (props == nullptr || !props->certain || !props->version.value) return;
    for (const CudaImport& other : facts->cuda_imports) {
        if (!other.certain || !other.version.is_not(*props->version.value)) continue;
        // Without --toolkit every version is taken to be installed, which no real machine need have.
        if ((other.optional || props->optional) && context.configuration.toolkit.basis != ToolkitUse::Basis::option)
            continue;
        const bool is_props = other.part == CudaImport::Part::props;
        const std::string wanted = props->version.value->str();
        Finding& finding =
            context
                .report(Severity::error, other.origin.span, other.version.value->str(),
                        fmt::format("{} is imported together with {}", file_name(other), file_name(*props)))
                .relate(props->origin.span, file_name(*props) + " is imported")
                .causes(
                    "the project loads only where both toolkits are installed (MSB4019), and then mixes their rules")
                .advise(is_props ? "import one version only"
                                 : "import the .props and the .targets of one version, once each");
        if (!is_props && !other.computed && !other.vendored && !props->computed)
            finding.fix(Intent::correction(Intent::Subject::toolkit_paths, other.version.origin, wanted));
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "toolkit-import-mismatch",
    .code = "CG502",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "The CUDA .props and .targets imports name different versions",
    .explanation = R"(
A .vcxproj names its toolkit twice: `CUDA X.Y.props` near the top, and `CUDA X.Y.targets` at the very end, where an
upgrade by hand easily misses it. The project then fails to load with MSB4019 unless both toolkits are installed.
If they are, one version's build rules drive the other's nvcc, which fails with MSB3721 or MSB4064.

The rule is silent where either version is unknown. The fix gives the .targets the version of the .props.
)",
    .bad = R"xml(
--- App.vcxproj cuda=none
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props" />
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 11.8.targets" />
)xml",
    .good = R"xml(
--- App.vcxproj cuda=none
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props" />
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.targets" />
)xml",
    .check = check,
};

} // namespace cudagen::rules::toolkit_import_mismatch
