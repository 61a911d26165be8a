#include "linter/context.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_pic {
namespace {

bool may_ask_for_pic(const List& arguments) {
    return arguments.is_open() ||
           std::ranges::any_of(arguments.entries, [](const Entry& entry) { return icontains(entry.text, "-fPIC"); });
}

bool is_position_dependent(const Source& source) {
    const CompileOptions& options = *source.options;
    return source.certain && source.compiler == Compiler::nvcc && options.makes_object() &&
           !may_ask_for_pic(options.arguments) && !may_ask_for_pic(options.host_arguments);
}

void report(RuleContext& context, const Target& shared, const Dependency& member) {
    const Target& library = *member.target;
    Finding& finding = context
                           .report(Severity::warning, library.origin.span, library.name,
                                   fmt::format("{} is not position-independent, but goes into the shared library {}",
                                               library.name, shared.name))
                           .relate(member.origin.span, "it is linked")
                           .causes("the link will very likely fail with \"recompile with -fPIC\"")
                           .advise(context.wording.make_position_independent, library.name);
    if (library.position_independent.is(false))
        finding.fix_by_setting(library, Intent::Subject::position_independent, "true",
                               library.position_independent.origin);
    if (context.conventions.nvcc_ignores_position_independence)
        finding.fix_by_adding(library, Intent::Subject::host_arguments, "-fPIC");
}

void check(RuleContext& context) {
    if (context.configuration.is_windows()) return;
    for (const Target& shared : context.configuration.targets) {
        if (shared.kind != TargetKind::shared_library || !shared.certain) continue;
        for (const Dependency& member : link_members(shared))
            if (member.target != &shared && member.certain && member.target->position_independent.value &&
                std::ranges::any_of(member.target->sources, is_position_dependent))
                report(context, shared, member);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-pic",
    .code = "CG110",
    .severity = Severity::warning,
    .fix = FixSafety::safe,
    .summary = "A static CUDA library without position-independent code goes into a shared one",
    .explanation = R"(
On Linux, every object of a shared library has to be compiled with `-fPIC`. CMake does that for the shared library's
own files, but not for the static and object libraries that it links. The linker then stops with "relocation
R_X86_64_PC32 against symbol … can not be used when making a shared object; recompile with -fPIC".

The rule is silent where `POSITION_INDEPENDENT_CODE` or a flag asks for it, and on Windows. FindCUDA does not
pass that property to nvcc, so there only a flag will do.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX CUDA)
add_library(kernels STATIC kernel.cu)
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE kernels)
--- kernel.cu
--- plugin.cpp
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX CUDA)
add_library(kernels STATIC kernel.cu)
set_target_properties(kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE kernels)
--- kernel.cu
--- plugin.cpp
)",
    .check = check,
};

} // namespace cudagen::rules::missing_pic
