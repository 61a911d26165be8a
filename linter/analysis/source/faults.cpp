#include "linter/analysis/source/faults.h"

#include "support/collections.h"

#include <algorithm>

namespace cudagen::source {

namespace {

bool may_not_be_built(const TargetSource& compiled) { return !compiled.target.certain || !compiled.source.certain; }

} // namespace

std::vector<TargetSource> compiled_sources(const RuleContext& context) {
    return filtered(possible_sources(context), std::not_fn(may_not_be_built));
}

std::vector<TargetSource> possible_sources(const RuleContext& context) {
    std::vector<TargetSource> sources;
    for (const Target& target : context.configuration.targets)
        for (const Source& source : target.sources)
            if (source.code && (source.compiler == Compiler::nvcc || source.compiler == Compiler::host))
                sources.push_back({target, source, *source.options});
    return sources;
}

Severity capped(const TargetSource& compiled, Severity severity) {
    return may_not_be_built(compiled) ? std::min(severity, Severity::warning) : severity;
}

void report(RuleContext& context, const TargetSource& compiled, const Fault& fault) {
    Finding& finding = context.report(capped(compiled, fault.severity), fault.where, fault.subject, fault.message)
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
