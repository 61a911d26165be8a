#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::unsupported_32bit {
namespace {

/// The project's 32-bit configurations are one cause, reported at the first.
Span first_32_bit_configuration(const Project& project) {
    const auto first = std::ranges::find_if(project.configurations, [](const Configuration& configuration) {
        return configuration.bits == 32 && std::ranges::any_of(configuration.targets, &Target::compiles_cuda);
    });
    return first->origin.span;
}

Severity severity_for(const RuleContext& context) {
    return context.solution_coverage() == SolutionCoverage::built ? context.toolkit_error() : Severity::warning;
}

void check_libraries(RuleContext& context, const Target& target, Win32Support support) {
    const auto is_own = [](const Entry& folder) { return !folder.origin.is_default() && !is_toolkit_folder(folder); };
    const List& folders = target.library_folders;
    const bool has_own_folder = folders.is_open() || std::ranges::any_of(folders.entries, is_own);
    for (const LinkedLibrary& library : LinkInputs(target).libraries) {
        if (!library.needs_toolkit_folder() || !library.entry->origin.is_written()) continue;
        const bool is_basic =
            is_cuda_runtime(library.name) || is_one_of_ignoring_case(library.name, {"cuda", "cudadevrt"});
        // A project that names no toolkit and links these for 32 bits is evidently meant for an older one.
        if (is_basic && (support == Win32Support::limited || context.configuration.toolkit.is_assumed())) continue;
        context
            .report(has_own_folder ? Severity::warning : severity_for(context), library.entry->origin.span, "library",
                    fmt::format("{} has no 32-bit build in CUDA {} and later", library.name, is_basic ? "12.0" : "7.0"))
            .causes("the link will fail with LNK1104 or LNK1181")
            .advise("build for x64")
            .fix({.action = Intent::Action::remove, .subject = Intent::Subject::configuration, .target = &target});
        return;
    }
}

void check(RuleContext& context) {
    const Win32Support support = nearest_toolkit(context.configuration.toolkit.version).win32;
    if (context.configuration.bits != 32 || support == Win32Support::full) return;
    if (support == Win32Support::none && !context.cuda_sources().empty()) {
        context
            .report(severity_for(context), first_32_bit_configuration(context.project), "",
                    "CUDA files are compiled for 32 bits, which CUDA 12.0 and later cannot do")
            .causes("nvcc will refuse --machine 32, and the build will fail with MSB3721")
            .advise("build for x64, and remove the Win32 configurations")
            .fix({.action = Intent::Action::remove,
                  .subject = Intent::Subject::configuration,
                  .target = &context.cuda_sources().front().target});
        return;
    }
    for (const Target& target : context.configuration.targets)
        if (target.is_linked()) check_libraries(context, target, support);
}

} // namespace

extern constinit const Rule rule{
    .name = "unsupported-32bit",
    .code = "CG302",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "A 32-bit configuration needs what the toolkit has only for 64 bits",
    .explanation = R"(
CUDA 12.0 removed 32-bit compilation: nvcc says "32 bit compilation is only supported for Microsoft Visual Studio
2013 and earlier" or refuses `--machine 32`, and the build fails with MSB3721. cuBLAS, cuFFT and the other libraries
have had no 32-bit build since 7.0, which ends in LNK1104.

The rule is silent where the CUDA files are excluded from that configuration, and a warning where no solution builds it.
)",
    .bad = R"(
--- App.vcxproj configurations=Release|Win32,Release|x64
)",
    .good = R"(
--- App.vcxproj configurations=Release|x64
)",
    .check = check,
};

} // namespace cudagen::rules::unsupported_32bit
