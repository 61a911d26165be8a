#include "linter/analysis/source/api_uses.h"
#include "support/collections.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::rules::api_too_new {
namespace {

using namespace source;

/// The release whose parameters the call is written for, if the toolkit is an older one.
std::optional<Version> release_of_arguments(const ApiUse& use, Version toolkit) {
    const auto& change = use.facts->parameters;
    if (!change || !use.arguments || !is_known_to_precede(toolkit, change->release)) return std::nullopt;
    const bool has_new_count =
        has_item(change->counts_after, *use.arguments) && !has_item(change->counts_before, *use.arguments);
    // The index does not know which parameters toolkits before its first had.
    return has_new_count && toolkit >= oldest_read_release() ? std::optional(change->release) : std::nullopt;
}

void check_use(RuleContext& context, const TargetSource& compiled, const ApiUse& use) {
    const Version toolkit = context.configuration.toolkit.version;
    const bool is_lacking = use.facts->is_too_new_for(toolkit);
    const auto needed = is_lacking ? use.facts->since : release_of_arguments(use, toolkit);
    const auto severity = needed ? severity_of(context, compiled, use) : std::nullopt;
    if (!needed || !severity) return;
    const std::string what =
        is_lacking ? use.name : fmt::format("{} with {} arguments", use.name, use.arguments.value_or(0));
    context
        .report(*needed > oldest_read_release() ? *severity : Severity::warning, use.where, use.name,
                fmt::format("{} does not have {}, which CUDA {} has", context.toolkit_name(), what, needed->str()))
        .causes(use.is_header() ? "the compiler will not find the header" : "the file will not compile")
        .advise(fmt::format("build with CUDA {} or later, or put the code under '#if {} >= {}'", needed->str(),
                            use.facts->library == "cuda" ? "CUDA_VERSION" : "CUDART_VERSION", cudart_version(*needed)))
        .relate(context.configuration.toolkit.basis == ToolkitUse::Basis::project
                    ? context.configuration.toolkit.named.origin.span
                    : Span{},
                "the toolkit is chosen");
}

void check(RuleContext& context) {
    // A toolkit that is only assumed says nothing of how old the real one is.
    if (context.configuration.toolkit.is_assumed()) return;
    for (const TargetSource& compiled : possible_sources(context))
        for (const ApiUse& use : compiled.source.code->analysis<api_uses>())
            check_use(context, compiled, use);
}

} // namespace

extern constinit const Rule rule{
    .name = "api-too-new",
    .code = "CG720",
    .severity = Severity::error,
    .summary = "The code uses something that the toolkit does not have yet",
    .explanation = R"(
Code written for a newer toolkit stops an older one with "identifier is undefined", "namespace has no member", "too
many arguments" or "No such file or directory". The rule knows the same libraries as `removed-api`, and runs where
the project or `--toolkit` names a toolkit.

What came after CUDA 12.0 is known from the toolkits' own headers, and is an error. Functions that came from 10.0 to
12.0 are known from documentation, and are a warning. So is a name that a header which was not read may supply.

The rule is silent behind a test of the version, for names that the project declares itself, and for Thrust and CUB
where the project may bring its own.
)",
    .bad = R"cu(
args: --toolkit 12.4
--- kernel.cu
#include <cuda_fp4.h>
)cu",
    .good = R"cu(
args: --toolkit 12.4
--- kernel.cu
#if CUDART_VERSION >= 12080
#include <cuda_fp4.h>
#endif
)cu",
    .check = check,
};

} // namespace cudagen::rules::api_too_new
