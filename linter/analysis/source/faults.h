#pragma once

#include "linter/analysis/source/acquittals.h"
#include "linter/analysis/source/scope.h"
#include "linter/context.h"

namespace cudagen::source {

/// A finding that follows from a unit alone, and so is worked out once for all configurations.
struct Fault {
    Severity severity = Severity::warning;
    Span where;
    std::string subject;
    std::string message;
    std::string consequence;
    std::string help;
    RelatedPlace related;
    std::vector<Intent> edits;
    FixSafety at_best = FixSafety::safe;
};
using Faults = std::vector<Fault>;

/// The sources that a compiler certainly takes, and that were read.
std::vector<TargetSource> compiled_sources(const RuleContext& context);
void report(RuleContext& context, const Fault& fault);

/// Visits the unit's functions that are wanted, are certainly compiled and have a body.
void for_each_scope(const Unit& unit, FunctionTest wanted, const std::function<void(const Scope&)>& visit);

/// One for each judge.
template <auto judge> std::unique_ptr<Acquittals> acquittals_by(const OutlineStore& /*store*/) {
    return std::make_unique<Acquittals>();
}

/// All that `judge` finds in those functions. Whether it finds anything may depend on the names that it looks up in
/// the unit, but not on the unit's lists of files and headers.
template <class Found, FunctionTest wanted, void (*judge)(const Scope&, std::vector<Found>&)>
std::vector<Found> found_in_functions(const Unit& unit) {
    Acquittals& acquittals = *unit.store->analysis<acquittals_by<judge>>();
    std::vector<Found> found;
    for_each_scope(unit, wanted, [&](const Scope& scope) {
        acquittals.judge(scope.function, [&] {
            std::vector<Found> own;
            judge(scope, own);
            found.insert(found.end(), own.begin(), own.end());
            return !own.empty();
        });
    });
    return found;
}

/// A rule's check, made from what finds the faults of a unit.
template <Faults (*judge)(const Unit&)> void check_units(RuleContext& context) {
    for (const TargetSource& compiled : compiled_sources(context))
        for (const Fault& fault : compiled.source.code->template analysis<judge>())
            report(context, fault);
}

/// A rule's check, made from what judges one function. `wanted` spares it those where it can find nothing.
template <FunctionTest wanted, void (*judge)(const Scope&, Faults&)> void check_functions(RuleContext& context) {
    check_units<found_in_functions<Fault, wanted, judge>>(context);
}

} // namespace cudagen::source
