#include "linter/analysis/source/faults.h"

namespace cudagen::source {

std::vector<TargetSource> compiled_sources(const RuleContext& context) {
    std::vector<TargetSource> sources;
    for (const Target& target : context.configuration.targets)
        for (const Source& source : target.sources)
            if (target.certain && source.certain && source.code &&
                (source.compiler == Compiler::nvcc || source.compiler == Compiler::host))
                sources.push_back({target, source, *source.options});
    return sources;
}

void report(RuleContext& context, const Fault& fault) {
    Finding& finding = context.report(fault.severity, fault.where, fault.subject, fault.message)
                           .causes(fault.consequence)
                           .advise(fault.help)
                           .relate(fault.related.where, fault.related.message);
    for (const Intent& edit : fault.edits)
        finding.fix(edit, fault.at_best);
}

void for_each_scope(const Unit& unit, FunctionTest wanted, const std::function<void(const Scope&)>& visit) {
    for (const FunctionInUnit& function : unit.notable_functions(wanted))
        if (function->body) visit(Scope(function));
}

} // namespace cudagen::source
