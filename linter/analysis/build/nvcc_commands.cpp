#include "linter/analysis/build/nvcc_commands.h"

#include <unordered_set>

namespace cudagen {

std::vector<TargetSource> nvcc_commands(const RuleContext& context) {
    std::vector<TargetSource> commands = context.cuda_settings();
    for (const Target& target : context.configuration.targets) {
        if (!target.certain || target.sources.empty()) continue;
        std::unordered_set<const CompileOptions*> seen;
        for (const Source& source : target.sources) {
            // Only nvcc's options have architectures.
            const bool goes_through_nvcc =
                source.compiler == Compiler::host && !source.options->architectures.entries.empty();
            if (source.certain && goes_through_nvcc && seen.insert(source.options.get()).second)
                commands.push_back({target, source, *source.options});
        }
        if (target.nvcc_link_options) commands.push_back({target, target.sources.front(), *target.nvcc_link_options});
        for (const auto& options : target.other_nvcc_options)
            commands.push_back({target, target.sources.front(), *options});
    }
    return commands;
}

} // namespace cudagen
