#include "linter/analysis/source/edits.h"
#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/template_libraries.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::thrust_in_host_file {
namespace {

using namespace source;

constexpr std::string_view remedy = R"(// From CUDA 12.8 on, Thrust would take this C++ file for CUDA code.
#if defined(__NVCC__) && !defined(__CUDACC__)
#undef __NVCC__
#endif
)";

/// These fail with every toolkit from 12.8 on. Some others, such as complex.h, fail only with some.
bool brings_in_device_code(const Mention& header) {
    return header.certain && header.name.starts_with("thrust/") &&
           is_one_of(header.name.substr(7),
                     {"copy.h", "count.h", "device_malloc.h", "device_ptr.h", "device_vector.h", "execution_policy.h",
                      "extrema.h", "fill.h", "host_vector.h", "reduce.h", "scan.h", "sort.h", "transform.h"});
}

bool mentions(const Unit& unit, std::string_view text) {
    return std::ranges::any_of(unit.files,
                               [&](const IncludedFile& file) { return contains(file.outline->file->text(), text); });
}

bool may_be_averted(const TargetSource& compiled) {
    const CompileOptions& options = compiled.options;
    const auto names_macro = [](const Entry& argument) { return contains(argument.text, "__NVCC__"); };
    // An include folder that is not known may hold the project's own, older Thrust.
    return options.defines.is_open() || options.include_folders.is_open() || nvcc_may_get(compiled, "__NVCC__") ||
           std::ranges::any_of(options.host_arguments.entries, names_macro) ||
           options.find_define("THRUST_DEVICE_SYSTEM") != nullptr ||
           mentions(*compiled.source.code, "define THRUST_DEVICE_SYSTEM") ||
           mentions(*compiled.source.code, "undef __NVCC__");
}

void check(RuleContext& context) {
    if (context.configuration.is_windows() || context.configuration.toolkit.version < Version{12, 8}) return;
    for (const TargetSource& compiled : compiled_sources(context)) {
        if (compiled.source.compiler != Compiler::host || !compiled.options.is_of_nvcc) continue;
        const Unit& unit = *compiled.source.code;
        const Mention* header = first_where(unit.external_headers, brings_in_device_code);
        if (header == nullptr || may_be_averted(compiled)) continue;
        const std::string name(paths::filename(compiled.source.path));
        Finding& finding =
            context
                .report(
                    context.toolkit_error(), header->where, name,
                    fmt::format("from CUDA 12.8 on, nvcc cannot compile Thrust in {}, which is not a .cu file", name))
                .causes("the C++ compiler will stop with many errors in the toolkit's headers")
                .advise(fmt::format("write #undef __NVCC__ at the top of {}, or give the file the ending .cu", name));
        // The project's own code may depend on the macro.
        if (mentions(unit, "__NVCC__")) continue;
        for (const IncludedFile& included : unit.files)
            if (const SourceFile& file = *included.outline->file; file.path() == compiled.source.path)
                finding.fix(insert_at_top(file, std::string(remedy)));
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "thrust-in-host-file",
    .code = "CG610",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "nvcc is given a C++ file that includes Thrust",
    .explanation = R"(
nvcc passes a .cpp file on to the C++ compiler, with the macro `__NVCC__` defined. From CUDA 12.8 on, Thrust takes that
macro to mean that it may use device code. GCC then stops in the toolkit's headers, with "'__cvta_generic_to_shared' was
not declared" or "expected primary-expression before '<' token".

The fix takes the macro away in that file, which can then hold Thrust's containers as before. It is not offered where the
project's own code tests the macro. The rule is a warning where the toolkit is only assumed, and is silent on Windows.
)",
    .bad = R"cu(
--- Makefile
app: main.cpp kernel.cu
	nvcc $^ -o $@
--- main.cpp
#include <thrust/host_vector.h>
int main() {}
--- kernel.cu
)cu",
    .good = R"cu(
--- Makefile
app: main.cu kernel.cu
	nvcc $^ -o $@
--- main.cu
#include <thrust/host_vector.h>
int main() {}
--- kernel.cu
)cu",
    .check = check,
};

} // namespace cudagen::rules::thrust_in_host_file
