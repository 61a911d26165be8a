#include "formats/cmake/facts.h"
#include "linter/context.h"
#include "support/collections.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::rules::arch_empty {
namespace {

Finding& report(RuleContext& context, const cmake::EmptyArchitectures& empty) {
    if (empty.target.empty())
        return context
            .report(Severity::error, empty.origin.span, "", "CMAKE_CUDA_ARCHITECTURES is empty when CUDA is enabled")
            .causes("CMake will stop with \"CMAKE_CUDA_ARCHITECTURES must be non-empty if set\"")
            .advise("give it a value before this point, or leave it unset");
    const bool written = empty.origin.is_written();
    return context
        .report(Severity::error, empty.origin.span, written ? "" : empty.target,
                written ? fmt::format("the architectures of {} are set to an empty list", empty.target)
                        : fmt::format("{} is declared while CMAKE_CUDA_ARCHITECTURES has no value", empty.target))
        .causes("CMake will stop with \"CUDA_ARCHITECTURES is empty for target\"")
        .advise(written ? "name an architecture, or use OFF to pass none"
                        : "enable CUDA or set CMAKE_CUDA_ARCHITECTURES before the target");
}

void check(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (!facts) return;
    for (const cmake::EmptyArchitectures& empty : facts->empty_architectures) {
        Finding& finding = report(context, empty).relate(facts->cuda_language, "CUDA is enabled");
        const std::string standard = nearest_toolkit(context.configuration.toolkit.version).default_architecture.str();
        const Target* target = first_with(context.configuration.targets, empty.target, &Target::name);
        const bool is_argument = empty.origin.is_written() && empty.origin.span != empty.origin.statement;
        if (is_argument) finding.fix(Intent::correction(Intent::Subject::architectures, empty.origin, standard));
        else if (target != nullptr)
            finding.fix_by_setting(*target, Intent::Subject::architectures, standard, empty.origin);
        // CMake stops at the variable, and the targets only inherit its fault.
        if (empty.target.empty()) return;
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "arch-empty",
    .code = "CG408",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "CMAKE_CUDA_ARCHITECTURES or a target's CUDA_ARCHITECTURES is empty",
    .explanation = R"(
CMake stops with "CMAKE_CUDA_ARCHITECTURES must be non-empty if set" or "CUDA_ARCHITECTURES is empty for target".
The usual causes are a value copied from a variable that is set only later, and a target that is declared before
CUDA is enabled.

The rule is silent for `OFF`, which tells CMake to pass no architecture flags. The fix puts in the toolkit's
default, which may not be what was meant.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES "${APP_ARCHITECTURES}")
project(app LANGUAGES CXX CUDA)
set(APP_ARCHITECTURES 86 CACHE STRING "GPUs to build for")
add_executable(app kernel.cu)
--- kernel.cu
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
set(APP_ARCHITECTURES 86 CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_ARCHITECTURES "${APP_ARCHITECTURES}")
project(app LANGUAGES CXX CUDA)
add_executable(app kernel.cu)
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::arch_empty
