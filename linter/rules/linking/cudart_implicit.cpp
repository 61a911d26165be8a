#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "support/collections.h"
#include "toolkit/libraries.h"

#include <algorithm>

namespace cudagen::rules::cudart_implicit {
namespace {

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets) {
        if (!target.is_linked() || !context.conventions.has_default_runtime) continue;
        const LinkInputs inputs(target);
        const LinkedObject* object = first_where(inputs.objects, &LinkedObject::is_cuda);
        if (!inputs.open_because.empty() || object == nullptr ||
            !object->options().cuda_runtime.is(CudaRuntime::static_library))
            continue;
        const auto runtimes =
            filtered(inputs.libraries, [](const LinkedLibrary& library) { return is_cuda_runtime(library.name); });
        const auto is_implicit = [](const LinkedLibrary& library) {
            return library.certain && library.entry->origin.kind == Origin::Kind::toolkit_default;
        };
        if (runtimes.empty() || !std::ranges::all_of(runtimes, is_implicit)) continue;
        context
            .report(Severity::note, runtimes.front().entry->origin.span, "",
                    "no CUDA runtime is named, so NVIDIA's .props supplies cudart.lib")
            .causes("the program will need the runtime's DLL, although CudaRuntime says Static")
            .advise("add cudart_static.lib to the linker's AdditionalDependencies")
            .fix_by_adding(target, Intent::Subject::libraries, "cudart_static", target.libraries.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "cudart-implicit",
    .code = "CG102",
    .severity = Severity::note,
    .fix = FixSafety::unsafe,
    .summary = "The program gets the runtime's DLL although CudaRuntime says Static",
    .explanation = R"(
`CudaRuntime` only becomes a flag of nvcc, while link.exe does the linking. From CUDA 11.0 NVIDIA's .props adds
cudart.lib, so a project that names no runtime gets the DLL. On a machine without the toolkit the program then
stops with "cudart64_12.dll was not found".

The rule is silent once either runtime is named. Both on one link line is normal.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalDependencies>winmm.lib;%(AdditionalDependencies)</AdditionalDependencies>
  </Link>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalDependencies>cudart_static.lib;%(AdditionalDependencies)</AdditionalDependencies>
  </Link>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::cudart_implicit
