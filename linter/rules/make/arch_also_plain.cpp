#include "linter/context.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::arch_also_plain {
namespace {

/// The first instruction that no plain architecture has, in a function that is certainly compiled.
Span first_specific_instruction(const source::Unit& unit) {
    // Code that asks for these has a way for the plain architecture.
    for (const source::IncludedFile& included : unit.files)
        if (contains(included.outline->file->text(), "__CUDA_ARCH_")) return {};
    for (const source::IncludedFile& included : unit.files)
        for (const source::Function& function : included.outline->functions) {
            if (!included.certain || !function.certain || !function.opaque || !function.runs_on_device()) continue;
            const SourceFile& file = *function.where.file;
            const std::string_view body = file.text().substr(0, function.end).substr(function.where.begin);
            for (const std::string_view start : {"\"wgmma.", "\"setmaxnreg.", "\"tcgen05."}) {
                const std::size_t at = body.find(start);
                if (at == std::string_view::npos || contains(body, "#if")) continue;
                const Span found = file.span_of(body.substr(at + 1, start.size() - 2));
                if (!trim(file.line_at(found.begin)).starts_with("//") &&
                    unit.is_emitted({&unit, included.outline, &function}))
                    return found;
            }
        }
    return {};
}

void check_source(RuleContext& context, const TargetSource& cuda) {
    const std::vector<Entry>& entries = cuda.options.arguments.entries;
    const std::vector<NvccOption> options = parse_nvcc_options(cuda.options.arguments.texts());
    const auto arch = std::find_if(options.rbegin(), options.rend(),
                                   [](const NvccOption& option) { return option.name == "gpu-architecture"; });
    if (arch == options.rend() || !arch->value.starts_with("sm_") || is_digit(arch->value.back()) ||
        !entries[arch->last].certain || cuda.options.arguments.is_open() ||
        has_item(options, "gpu-code", &NvccOption::name))
        return;
    const Span& instruction = cuda.source.code->analysis<first_specific_instruction>();
    if (!instruction) return;
    const std::string_view number = arch->value.substr(std::string_view("sm_").size());
    const std::string pair = fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number);
    Finding& finding =
        context
            .report(Severity::error, entries[arch->last].origin.span, std::string(arch->value),
                    fmt::format("-arch={} also builds PTX for plain compute_{}, which lacks the {} that {} uses",
                                arch->value, number.substr(0, number.size() - 1), text_of(instruction),
                                paths::filename(cuda.source.path)))
            .causes("ptxas will stop with \"not supported on .target\"")
            .advise("write " + pair + " in its place")
            .relate(instruction, "the instruction is");
    if (arch->first == arch->last)
        finding.fix_by_replacing(cuda.target, Intent::Subject::nvcc_arguments, entries[arch->first], pair);
}

void check(RuleContext& context) {
    for (const TargetSource& cuda : context.cuda_sources())
        if (cuda.source.code && cuda.options.makes_object()) check_source(context, cuda);
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-also-plain",
    .code = "CG430",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "-arch=sm_90a also builds plain PTX, which cannot hold the code's instructions",
    .explanation = R"(
`-arch=sm_90a` is short for three things: machine code for sm_90a, PTX for compute_90a, and PTX for plain compute_90.
Instructions such as `wgmma`, `setmaxnreg` and `tcgen05` exist only with the letter, so ptxas stops with "Instruction
'wgmma.fence' not supported on .target 'sm_90'". `-gencode` builds only what it names.

The rule is silent where the code tests `__CUDA_ARCH_FEAT_SM90_ALL` or another macro of the architecture, and where
it holds no such instruction.
)",
    .bad = R"cu(
args: --toolkit 13.0
--- Makefile
app: kernel.cu
	nvcc -arch=sm_90a kernel.cu -o app
--- kernel.cu
__global__ void fence() { asm volatile("wgmma.fence.sync.aligned;"); }
)cu",
    .good = R"cu(
args: --toolkit 13.0
--- Makefile
app: kernel.cu
	nvcc -gencode=arch=compute_90a,code=sm_90a kernel.cu -o app
--- kernel.cu
__global__ void fence() { asm volatile("wgmma.fence.sync.aligned;"); }
)cu",
    .check = check,
};

} // namespace cudagen::rules::arch_also_plain
