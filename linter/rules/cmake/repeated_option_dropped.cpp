#include "formats/cmake/facts.h"
#include "linter/context.h"
#include "support/collections.h"
#include "toolkit/nvcc_options.h"

#include <fmt/core.h>

namespace cudagen::rules::repeated_option_dropped {
namespace {

/// How nvcc reads the argument, where it starts an option of its own; nothing where it is another's value.
std::optional<NvccOption> read_alone(const Entry& argument, const List& arguments) {
    for (const NvccOption& option : parse_nvcc_options(arguments.texts())) {
        const Entry& first = arguments.entries[option.first];
        const bool follows_unknown = option.first > 0 && !arguments.entries[option.first - 1].certain;
        if (first.text == argument.text && first.origin == argument.origin && !follows_unknown) return option;
    }
    return std::nullopt;
}

void check_option(RuleContext& context, const cmake::DroppedOption& dropped, const List& arguments) {
    const std::string& value = dropped.next.text;
    const NvccOption meant = parse_nvcc_options({dropped.option.text, value}).front();
    const auto read = meant.last == 1 ? read_alone(dropped.next, arguments) : std::nullopt;
    // arch-malformed and host-flag-to-nvcc have more to say of the first two, and nvcc forwards the last by itself.
    const bool is_for_host = meant.name == "compiler-options" && (value.starts_with('/') || value.starts_with('-'));
    if (!read || meant.name == "generate-code" || is_for_host) return;
    const bool is_file = !value.starts_with('-');
    const bool is_unknown = !is_file && read->name.empty() && meant.name != "linker-options";
    Severity severity = is_unknown ? Severity::warning : Severity::note;
    std::string consequence =
        is_unknown ? "nvcc hands it to the host compiler, and GCC stops with \"unrecognized command-line option\""
                   : "it does not reach the tool that it was meant for";
    if (is_file) {
        severity = Severity::error;
        consequence = "nvcc takes it for a file, and stops with \"A single input file is required\"";
    }
    context
        .report(severity, dropped.option.origin.span, dropped.option.text + " " + value,
                fmt::format("CMake passes {} only once, so {} reaches nvcc without it", dropped.option.text, value))
        .causes(consequence)
        .advise(fmt::format(R"(keep the two together: "SHELL:{} {}")", dropped.option.text, value));
}

void check(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (!facts) return;
    const auto target_name = [](const TargetSource& cuda) { return std::string_view(cuda.target.name); };
    for (const cmake::DroppedOption& dropped : facts->dropped_options)
        if (const TargetSource* cuda = first_with(context.cuda_settings(), dropped.target, target_name))
            check_option(context, dropped, cuda->options.arguments);
}

} // namespace

extern constinit const Rule rule{
    .name = "repeated-option-dropped",
    .code = "CG650",
    .severity = Severity::error,
    .summary = "CMake drops a repeated nvcc option, and leaves its value behind",
    .explanation = R"(
CMake removes duplicates from a target's compile options word by word. `-include a.h -include b.h` becomes
`-include a.h b.h`, and nvcc stops with "A single input file is required for a non-link phase". A second `-Xcudafe`
or `-Xptxas` leaves a value that GCC refuses with "unrecognized command-line option". `SHELL:` or `=` keeps an option
and its value together.

The rule is silent for `CMAKE_CUDA_FLAGS`, which is passed as it is, and for a second `-Xcompiler`, whose value nvcc
forwards anyway. `arch-malformed` reports a second `-gencode`.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX CUDA)
add_executable(app kernel.cu)
target_compile_options(app PRIVATE --diag-suppress 177 --diag-suppress 550)
--- kernel.cu
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX CUDA)
add_executable(app kernel.cu)
target_compile_options(app PRIVATE --diag-suppress 177 "SHELL:--diag-suppress 550")
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::repeated_option_dropped
