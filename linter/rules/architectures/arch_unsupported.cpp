#include "linter/analysis/build/architecture_groups.h"
#include "linter/analysis/build/nvcc_commands.h"
#include "linter/context.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cudagen::rules::arch_unsupported {
namespace {

enum class Fault { none, dropped, too_new, never_existed };

Fault fault_of(GpuCode code, const Toolkit& toolkit) {
    if (toolkit.supports(code)) return Fault::none;
    const auto range = toolkits_supporting(code.architecture);
    // Anything from 10.0 up that the tables lack may be newer than they are.
    if (!range) return code.architecture.number < 100 ? Fault::never_existed : Fault::none;
    if (toolkit.version > range->last) return Fault::dropped;
    return toolkit.version < range->first ? Fault::too_new : Fault::never_existed;
}

/// The code that nvcc would refuse: what is built, or else what it is built from.
GpuCode refused_code(const ArchitectureEntry& entry, const Toolkit& toolkit) {
    return fault_of(entry.code, toolkit) != Fault::none ? entry.code : GpuCode::ptx_for(entry.compiled_as);
}

std::string describe(const ArchitectureGroup& group, Fault fault, const RuleContext& context) {
    std::vector<std::string> limits;
    for (const ArchitectureEntry* entry : group.entries)
        if (const auto range = toolkits_supporting(refused_code(*entry, *context.toolkit()).architecture))
            add_unique(limits, (fault == Fault::dropped ? range->last : range->first).str());
    const bool all_named = std::ranges::all_of(group.entries, [&](const ArchitectureEntry* entry) {
        return refused_code(*entry, *context.toolkit()) == entry->code;
    });
    const std::string names =
        all_named ? group.names()
                  : fmt::format("{} from compute_{}", group.names(), group.entries.front()->compiled_as.str());
    if (fault == Fault::never_existed) return "no CUDA toolkit builds " + names;
    return fmt::format("{} cannot build {}: support {} with {}", context.toolkit_name(), names,
                       fault == Fault::dropped ? "ended" : "began", join_in_words(limits));
}

Architecture newest_plain(const Toolkit& toolkit) { return toolkit.architectures.back().plain(); }

/// A command that may not run, such as that of `make debug`, fails all the same when it does.
std::vector<TargetSource> with_possible_commands(const RuleContext& context) {
    std::vector<TargetSource> commands = nvcc_commands(context);
    std::set<const CompileOptions*> seen;
    for (const Target& target : context.configuration.targets)
        for (const Source& source : target.sources)
            if (source.compiler == Compiler::nvcc && (!target.certain || !source.certain) &&
                seen.insert(source.options.get()).second)
                commands.push_back({target, source, *source.options});
    return commands;
}

void check(RuleContext& context) {
    const Toolkit* toolkit = context.toolkit();
    if (toolkit == nullptr) return;
    const auto fault_in = [&](const ArchitectureEntry& entry) {
        return fault_of(refused_code(entry, *toolkit), *toolkit);
    };
    const auto is_refused = [&](const ArchitectureEntry& entry) { return fault_in(entry) != Fault::none; };
    for (const TargetSource& cuda : with_possible_commands(context)) {
        const Architectures& architectures = cuda.options.architectures;
        const bool is_certain = cuda.target.certain && cuda.source.certain;
        if (is_certain && !architectures.open_because.empty())
            context.unchecked("the GPU architectures", architectures.open_because);
        for (const Fault fault : {Fault::dropped, Fault::too_new, Fault::never_existed}) {
            // A project whose toolkit is not known may well be built with one that is newer than the assumed one.
            if (fault == Fault::too_new && (context.configuration.toolkit.is_assumed() || !is_certain)) continue;
            const Severity severity = fault == Fault::never_existed ? Severity::error : context.toolkit_error();
            for (const ArchitectureGroup& group : group_architectures(
                     architectures, [&](const ArchitectureEntry& entry) { return fault_in(entry) == fault; })) {
                Finding& finding =
                    context
                        .report(is_certain ? severity : Severity::warning, group.where(), group.names(),
                                describe(group, fault, context))
                        .causes("nvcc will stop with \"Unsupported gpu architecture\"")
                        .advise(fmt::format("{} builds sm_{} to sm_{}; remove the others, or use another toolkit",
                                            context.toolkit_name(), toolkit->architectures.front().str(),
                                            newest_plain(*toolkit).str()));
                fix_by_removing(finding, group, cuda, is_refused,
                                fault == Fault::too_new ? newest_plain(*toolkit) : toolkit->architectures.front());
            }
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-unsupported",
    .code = "CG401",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "The toolkit has dropped an architecture, or does not have it yet",
    .explanation = R"(
Each toolkit builds for a window of GPU generations: 9.0 dropped Fermi, 11.0 sm_30, 12.0 the rest of Kepler, and
13.0 everything below sm_75. nvcc stops with "Unsupported gpu architecture 'compute_30'", which Visual Studio
shows as MSB3721.

The rule is silent where a version test guards the entry, and for an architecture newer than cudagen's tables.
Where the toolkit is only assumed, it is a warning.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <CodeGeneration>compute_35,sm_35;compute_86,sm_86</CodeGeneration>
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

} // namespace cudagen::rules::arch_unsupported
