#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::machine_bitness {
namespace {

/// A CMake project may build all of itself for 32 bits, whatever the machine.
bool host_code_is_32_bit(const Target& target) {
    return std::ranges::any_of(target.sources, [](const Source& source) {
        return source.compiler == Compiler::host && has_item(source.options->arguments.entries, "-m32", &Entry::text);
    });
}

void check_compiler(RuleContext& context, const TargetSource& cuda) {
    const int platform = context.configuration.bits;
    const Setting<int>& bits = cuda.options.bits;
    if (!bits.is_not(0) || bits.is(platform) || host_code_is_32_bit(cuda.target)) return;
    // Then the configuration itself is the fault, which unsupported-32bit reports.
    if (platform == 32 && context.configuration.toolkit.version.major >= 12) return;
    const bool defaults_to_32 = context.conventions.bits_default_to_32;
    const bool is_unset = bits.origin.is_default();
    if (is_unset && !defaults_to_32 && context.configuration.toolkit.version > Version{4, 0}) return;
    const bool fails = !cuda.options.bits_overridden && cuda.options.makes_object() && (!is_unset || defaults_to_32);
    Finding& finding =
        context
            .report(fails ? Severity::error : Severity::warning, bits.origin.span, "compiler",
                    fmt::format("CUDA files are {} {} bits in a {}-bit configuration",
                                is_unset ? "left at the default of" : "set to", *bits.value, platform))
            .advise(fmt::format("set the target machine to {} bits", platform))
            .fix_by_setting(cuda.target, Intent::Subject::cuda_bits, std::to_string(platform), bits.origin);
    if (fails) finding.causes("nvcc will refuse it, or the link will fail with LNK1112");
    else if (context.configuration.toolkit.version == Version{4, 0})
        finding.causes("with the early build rules of CUDA 4.0, the link will fail with LNK1112");
    else if (cuda.options.bits_overridden) finding.causes("NVIDIA's .targets overwrite the value, so it only misleads");
    else finding.causes("the program will not be able to load the module");
}

void check_linker(RuleContext& context, const Target& target) {
    const int platform = context.configuration.bits;
    if (!target.linker_bits.is_not(0) || target.linker_bits.is(platform)) return;
    context
        .report(
            Severity::error, target.linker_bits.origin.span, "linker",
            fmt::format("the linker is set to {} bits in a {}-bit configuration", *target.linker_bits.value, platform))
        .causes("the link will fail with LNK1112")
        .advise(platform == 64 ? "set TargetMachine to MachineX64" : "set TargetMachine to MachineX86")
        .fix_by_setting(target, Intent::Subject::linker_bits, std::to_string(platform), target.linker_bits.origin);
}

int bits_of_folder(const Entry& folder) {
    const auto path = parse_toolkit_path(folder.text);
    if (path && path->rest == "lib/win32") return 32;
    return path && is_one_of(path->rest, {"lib/x64", "lib64"}) ? 64 : 0;
}

/// The linker takes a library from the first folder that has it, whatever its bitness.
void check_library_folders(RuleContext& context, const Target& target) {
    const int platform = context.configuration.bits;
    const auto& folders = target.library_folders.entries;
    const Entry* first =
        first_where(folders, [](const Entry& folder) { return bits_of_folder(folder) != 0 || !is_known(folder.text); });
    if (first == nullptr || !first->certain || bits_of_folder(*first) == platform ||
        !context.configuration.is_windows())
        return;
    if (std::ranges::none_of(LinkInputs(target).libraries, &LinkedLibrary::needs_toolkit_folder)) return;
    // From 12.0 the 32-bit folder holds no CUDA library, so the search moves on.
    const bool finds_nothing = platform == 64 && context.configuration.toolkit.version.major >= 12;
    if (finds_nothing && has_item(folders, platform, bits_of_folder)) return;
    context
        .report(Severity::error, first->origin.span, "folder",
                fmt::format("the toolkit's {}-bit libraries are searched first in a {}-bit configuration",
                            bits_of_folder(*first), platform))
        .causes("the link will fail with LNK4272 and LNK2019")
        .advise("use $(CudaToolkitLibDir), which follows the platform")
        .fix_by_replacing(target, Intent::Subject::library_folders, *first,
                          toolkit_library_folder(context.configuration));
}

void check(RuleContext& context) {
    if (context.configuration.bits == 0) return;
    for (const TargetSource& cuda : context.cuda_settings())
        check_compiler(context, cuda);
    for (const Target& target : context.configuration.targets) {
        if (!target.certain || !target.is_linked()) continue;
        check_linker(context, target);
        check_library_folders(context, target);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "machine-bitness",
    .code = "CG301",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A 32-bit setting stands in a 64-bit configuration, or the reverse",
    .explanation = R"(
An x64 configuration that was copied from Win32 keeps `TargetMachinePlatform`, `-m32`, the linker's `TargetMachine`
and the toolkit's `lib\Win32` folder. The link fails with LNK1112, "module machine type 'x86' conflicts with
target machine type 'x64'", or with LNK4272 and LNK2019.

NVIDIA's .targets overwrite `TargetMachinePlatform`, so a wrong value there is a warning, and an absent one is fine
from CUDA 4.1 on. In a .vcproj it defaults to 32 bits on every platform.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <TargetMachine>MachineX86</TargetMachine>
  </Link>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <TargetMachine>MachineX64</TargetMachine>
  </Link>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::machine_bitness
