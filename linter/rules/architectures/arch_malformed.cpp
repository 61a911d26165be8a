#include "linter/context.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::arch_malformed {
namespace {

/// sm_100 and sm_100f are two names for one slot of the binary.
void check_family_names(RuleContext& context, const Architectures& architectures) {
    for (const ArchitectureEntry& entry : architectures.entries) {
        const auto is_plain_name = [&](const ArchitectureEntry& other) {
            return other.certain && other.code == GpuCode::machine_code_for(entry.code.architecture.plain());
        };
        if (!entry.certain || entry.code.ptx || entry.code.architecture.suffix != 'f' ||
            std::ranges::none_of(architectures.entries, is_plain_name))
            continue;
        context
            .report(Severity::error, entry.origin.span, entry.code.str(),
                    fmt::format("{} and sm_{} cannot be built together", entry.code.str(),
                                entry.code.architecture.plain().str()))
            .causes("nvcc will stop with a fatal error")
            .advise("keep one of them");
    }
}

void check(RuleContext& context) {
    // A toolkit newer than the tables may have new spellings.
    if (context.toolkit() == nullptr) return;
    for (const TargetSource& cuda : context.cuda_settings()) {
        for (const MalformedArchitecture& entry : cuda.options.architectures.malformed) {
            Finding& finding = context
                                   .report(Severity::error, entry.origin.span, entry.text,
                                           fmt::format("'{}' {}", entry.text, entry.problem))
                                   .causes("nvcc will stop with a fatal error");
            if (entry.repaired.empty()) continue;
            finding.advise("write " + entry.repaired)
                .fix(Intent::correction(Intent::Subject::architectures, entry.origin, entry.repaired, entry.text));
        }
        check_family_names(context, cuda.options.architectures);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-malformed",
    .code = "CG402",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "An architecture entry cannot be parsed, or nvcc refuses the pair",
    .explanation = R"(
An entry names a `compute_` architecture to compile from and the code to make of it, which must not be older.
Anything else ends in "nvcc fatal: Incompatible code generation requested" or "Unsupported gpu architecture", shown
as MSB3721.

CMake passes each word of `target_compile_options` only once, so a second `-gencode arch=…` loses its first word,
and it passes a quoted one as a single argument. `-gencode=arch=…` avoids both.

An empty `CodeGeneration`, a trailing `;` and newer code from older PTX (`compute_75,sm_120`) are all fine.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>sm_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_86,sm_86</CodeGeneration>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::arch_malformed
