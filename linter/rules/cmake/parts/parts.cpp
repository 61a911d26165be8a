#include "linter/rules/cmake/parts/parts.h"

#include "formats/cmake/facts.h"

#include <fmt/core.h>

namespace cudagen::rules {

void check_cmake_flag_lists(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (facts == nullptr || context.configuration.is_windows()) return;
    for (const cmake::FlagList& list : facts->flag_lists) {
        context
            .report(Severity::error, list.origin.statement, list.variable,
                    fmt::format("{} is made a list, but has to be one string", list.variable))
            .causes("a semicolon ends the command, and nvcc stops with \"No input files specified\"")
            .advise(fmt::format(R"(add flags with string(APPEND {} " …"))", list.variable))
            .fix(Intent::correction(Intent::Subject::flag_string, list.origin, list.variable));
    }
}

void check_cmake_toolkit_package(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (facts == nullptr) return;
    for (const cmake::UnknownToolkitTarget& unknown : facts->unknown_toolkit_targets) {
        context
            .report(Severity::error, unknown.origin.span, unknown.name,
                    fmt::format("{} is linked, but {}", unknown.name,
                                facts->cuda_toolkit_package ? "only another folder finds the package CUDAToolkit"
                                                            : "nothing finds the package CUDAToolkit"))
            .causes("CMake will stop, as the target was not found")
            .advise("call find_package(CUDAToolkit REQUIRED) first")
            .relate(facts->cuda_toolkit_package, "it is found for that folder")
            .fix(Intent::correction(Intent::Subject::cuda_support, unknown.origin));
    }
}

} // namespace cudagen::rules
