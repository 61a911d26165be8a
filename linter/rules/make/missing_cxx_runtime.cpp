#include "formats/make/facts.h"
#include "linter/context.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_cxx_runtime {
namespace {

/// nvcc gives each kernel a host function with a guarded static variable.
bool needs_runtime(const Source& source) {
    const auto is_plain_kernel = [](const source::Function& function) {
        return function.defined && function.space == source::Space::kernel && !function.is_template &&
               !function.is_local;
    };
    const auto changes_statics = [](const Entry& argument) { return contains(argument.text, "threadsafe"); };
    return source.certain && source.compiler == Compiler::nvcc && source.code && !source.options->arguments.is_open() &&
           std::ranges::none_of(source.options->host_arguments.entries, changes_statics) &&
           !source.code->notable_functions(is_plain_kernel).empty();
}

void check(RuleContext& context) {
    const make::Facts* facts = make::facts_of(context.configuration);
    if (facts == nullptr || context.configuration.is_windows() || context.configuration.toolkit.version.major < 13)
        return;
    const auto may_be_runtime = [](const Entry& library) {
        return contains(library.text, "c++") || contains(library.text, "cxx");
    };
    for (const Target& target : context.configuration.targets) {
        const make::RecipeStep* step = make::step_that_links(*facts, target);
        if (!target.certain || target.kind != TargetKind::executable || step == nullptr) continue;
        const ToolCommand& link = step->tool;
        const std::string_view program = paths::filename(link.program.text);
        const Source* cuda = first_where(target.sources, needs_runtime);
        if (link.tool != Tool::gnu || contains(program, "++") || program.starts_with("icp") ||
            target.libraries.is_open() || cuda == nullptr ||
            std::ranges::any_of(target.libraries.entries, may_be_runtime) ||
            std::ranges::any_of(link.arguments.entries, may_be_runtime))
            continue;
        context
            .report(context.toolkit_error(), step->line ? step->line : target.origin.span, target.name,
                    fmt::format("{} links {} without the C++ library, which the kernels of {} need", program,
                                target.name, paths::filename(cuda->path)))
            .causes("the link will fail with \"undefined reference to __cxa_guard_acquire\"")
            .advise("add -lstdc++ after the objects, or link with g++")
            .fix_by_adding(target, Intent::Subject::libraries, "stdc++", target.libraries.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-cxx-runtime",
    .code = "CG131",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A Makefile links kernels with the C compiler, and without the C++ library",
    .explanation = R"(
nvcc turns each kernel into C++ code that needs the C++ library, however plain the source is. `g++` and `nvcc` add that
library to a link, and `gcc` does not. The link fails with "undefined reference to __cxa_guard_acquire" or
"__gxx_personality_v0".

The rule is silent before CUDA 13, and where the link names `-lstdc++`.
)",
    .bad = R"(
args: --toolkit 13.0
--- Makefile
app: kernel.o
	gcc kernel.o -o app -L$(CUDA_HOME)/lib64 -lcudart
kernel.o: kernel.cu
	nvcc -arch=sm_86 -c kernel.cu
--- kernel.cu
__global__ void kernel() {}
)",
    .good = R"(
args: --toolkit 13.0
--- Makefile
app: kernel.o
	gcc kernel.o -o app -L$(CUDA_HOME)/lib64 -lcudart -lstdc++
kernel.o: kernel.cu
	nvcc -arch=sm_86 -c kernel.cu
--- kernel.cu
__global__ void kernel() {}
)",
    .check = check,
};

} // namespace cudagen::rules::missing_cxx_runtime
