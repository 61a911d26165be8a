#include "linter/context.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/host_compilers.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::rules::host_compiler_unsupported {
namespace {

Fit fit_of(const Configuration& configuration, const Toolkit& toolkit, const Toolset& toolset) {
    const int pinned = configuration.msvc_version.value.value_or(0);
    if (pinned == 0) return toolset_fit(toolkit, toolset);
    return toolkit_accepts_msvc(toolkit, pinned) && toolkit.version >= oldest_toolkit_for_stl(pinned) ? Fit::yes
                                                                                                      : Fit::no;
}

void check_toolset(RuleContext& context, const Toolkit& toolkit, const CompileOptions& options) {
    const Configuration& configuration = context.configuration;
    const Toolset* toolset = find_toolset(configuration.toolset.value.value_or(""));
    if (toolset == nullptr || !configuration.toolset.origin.is_written() || configuration.toolkit.is_assumed()) return;
    const Fit fit = fit_of(configuration, toolkit, *toolset);
    if (fit == Fit::yes || (fit == Fit::depends_on_update && !configuration.msvc_version.value)) return;
    // Old toolkits kept working with compilers that their release notes no longer named.
    const bool may_still_work = toolset->max_msvc < toolkit.min_msvc && toolkit.version.major < 13;
    const bool fails = fit == Fit::no && !options.allows_unsupported_compiler && !may_still_work;
    const std::string name = fmt::format("toolset {} (Visual Studio {})", toolset->name, toolset->year);
    const Toolset& fitting = newest_toolset_for(toolkit);
    Finding& finding =
        context
            .report(
                fails ? Severity::error : Severity::warning, configuration.toolset.origin.span, toolkit.version.str(),
                fit == Fit::no ? fmt::format("{} does not support {}", context.toolkit_name(), name)
                               : fmt::format("{} supports only the early updates of {}", context.toolkit_name(), name))
            .relate(configuration.toolkit.named.origin.span, "the toolkit is chosen")
            .relate(configuration.msvc_version.origin.span, "the compiler's version is pinned")
            .causes(fmt::format("nvcc {} stop with \"unsupported Microsoft Visual Studio version\" (C1189) or STL1002",
                                fails ? "will" : "may"))
            .advise(fmt::format("use toolset {}, or CUDA {}", fitting.name, newest_toolkit_for(toolset).version.str()));
    if (&fitting != toolset)
        finding.fix({.subject = Intent::Subject::toolset,
                     .value = std::string(fitting.name),
                     .old_value = std::string(toolset->name),
                     .at = configuration.toolset.origin});
}

/// A compiler whose name tells its version, such as g++-13 or x86_64-linux-gnu-gcc-9.
void check_named_compiler(RuleContext& context, const Toolkit& toolkit, const CompileOptions& options) {
    const auto parts = split(paths::filename(*options.host_compiler.value), '-');
    const auto version = Version::parse(parts.back());
    if (parts.size() < 2 || !version || context.configuration.is_windows()) return;
    const std::string_view program = parts[parts.size() - 2];
    const bool is_clang = is_one_of(program, {"clang", "clang++"});
    if ((!is_clang && !is_one_of(program, {"gcc", "g++"})) ||
        toolkit_accepts_compiler(toolkit, is_clang ? "clang" : "gcc", *version))
        return;
    const std::string newest = is_clang || toolkit.max_gcc.major > 4
                                   ? std::to_string(is_clang ? toolkit.max_clang : toolkit.max_gcc.major)
                                   : toolkit.max_gcc.str();
    context
        .report(options.allows_unsupported_compiler ? Severity::warning : context.toolkit_error(),
                options.host_compiler.origin.span, toolkit.version.str(),
                fmt::format("{} does not support {}-{}", context.toolkit_name(), program, parts.back()))
        .causes(fmt::format("nvcc will stop with \"unsupported {} version\"", is_clang ? "clang" : "GNU"))
        .advise(fmt::format("use {}-{} or older", program, newest));
}

void check(RuleContext& context) {
    if (context.toolkit() == nullptr) return;
    for (const TargetSource& cuda : context.cuda_settings()) {
        if (cuda.options.host_compiler.is("")) check_toolset(context, *context.toolkit(), cuda.options);
        else if (cuda.options.host_compiler.value) check_named_compiler(context, *context.toolkit(), cuda.options);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "host-compiler-unsupported",
    .code = "CG507",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "The toolkit and the host compiler do not accept each other",
    .explanation = R"(
nvcc refuses a compiler that is newer than itself: C1189, "unsupported Microsoft Visual Studio version", or
"unsupported GNU version". Microsoft's standard library in turn refuses an old toolkit: STL1002, "Unexpected
compiler version, expected CUDA 12.4 or newer".

It is a warning where the outcome depends on the installed update (v143 with CUDA 11.6 to 12.3 works up to Visual
Studio 17.9), where `-allow-unsupported-compiler` is given, and where the toolset is older than the toolkit lists.
)",
    .bad = R"(
--- App.vcxproj cuda=13.0 toolset=v145
)",
    .good = R"(
--- App.vcxproj cuda=13.0 toolset=v143
)",
    .check = check,
};

} // namespace cudagen::rules::host_compiler_unsupported
