#include "linter/context.h"

#include <fmt/core.h>

namespace cudagen::rules::toolkit_not_available {
namespace {

void check(RuleContext& context) {
    const ToolkitUse& toolkit = context.configuration.toolkit;
    if (!toolkit.pinned || toolkit.basis != ToolkitUse::Basis::option || !toolkit.named.is_not(toolkit.version)) return;
    const std::string named = toolkit.named.value->str();
    const std::string wanted = toolkit.version.str();
    context
        .report(Severity::error, toolkit.named.origin.span, named,
                fmt::format("the project needs CUDA {}, but the build will have {}", named, wanted))
        .causes(context.wording.missing_toolkit)
        .advise(fmt::format("run cudagen retarget --toolkit {}, or install CUDA {}", wanted, named))
        .fix({.subject = Intent::Subject::toolkit, .value = wanted, .old_value = named, .at = toolkit.named.origin});
}

} // namespace

extern constinit const Rule rule{
    .name = "toolkit-not-available",
    .code = "CG503",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "The project is pinned to another toolkit than the one given by --toolkit",
    .explanation = R"(
A .vcxproj imports the build rules of one exact version. On a machine with any other, Visual Studio cannot even
load it: MSB4019, "The imported project "…\CUDA 11.8.props" was not found".

The rule is silent where the version is computed, or the files are kept in the repository.
)",
    .bad = R"(
args: --toolkit 12.6
--- App.vcxproj cuda=12.4
)",
    .good = R"(
args: --toolkit 12.6
--- App.vcxproj cuda=12.6
)",
    .check = check,
};

} // namespace cudagen::rules::toolkit_not_available
