#include "linter/context.h"
#include "project/cmake/facts.h"
#include "support/source_file.h"
#include "support/strings.h"

#include <algorithm>

namespace cudagen::rules::arch_default_too_late {
namespace {

/// With its indentation and its line end; a null span if something else shares those lines.
Span whole_lines(const Span& span) {
    const std::string_view text = span.file->text();
    const std::size_t begin = span.begin == 0 ? 0 : text.rfind('\n', span.begin - 1) + 1;
    const std::size_t end = std::min(text.find('\n', span.end), text.size() - 1) + 1;
    const std::string_view after = trim(text.substr(span.end, end - span.end));
    const bool alone = trim(text.substr(begin, span.begin - begin)).empty() &&
                       (after.empty() || (after.starts_with('#') && !after.starts_with("#[")));
    return alone ? span.file->span(begin, end) : Span{};
}

void move_before(Finding& finding, const Span& block, const Span& command) {
    const Span lines = whole_lines(block);
    const Span destination = whole_lines(command);
    if (!lines || !destination) return;
    std::string moved = replace_all(text_of(lines), "\r\n", "\n");
    if (!moved.ends_with('\n')) moved += '\n';
    // Once it applies, `native` fails on a build machine without a GPU.
    finding
        .fix(Intent::replace_text({command.file, destination.begin, destination.begin}, moved),
             contains(moved, "native") ? FixSafety::unsafe : FixSafety::safe)
        .fix(Intent::replace_text(lines, ""));
}

void check(RuleContext& context) {
    const auto& facts = context.configuration.cmake;
    const auto gets_compiler_default = [](const TargetSource& cuda) {
        return std::ranges::any_of(cuda.options.architectures.entries,
                                   [](const ArchitectureEntry& entry) { return entry.origin.is_default(); });
    };
    if (!facts || std::ranges::none_of(context.cuda_settings(), gets_compiler_default)) return;
    for (const cmake::LateDefault& late : facts->late_defaults) {
        Finding& finding =
            context
                .report(Severity::warning, late.assignment, "",
                        "this default for CMAKE_CUDA_ARCHITECTURES never applies: enabling CUDA has already set it")
                .relate(facts->cuda_language, "CUDA is enabled")
                .causes("the code is built for the compiler's default architecture instead")
                .advise("set the default before the project() or enable_language() that enables CUDA");
        if (late.movable) move_before(finding, late.block, facts->cuda_language);
    }
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "arch-default-too-late",
        .code = "CG407",
        .severity = Severity::warning,
        .fix = FixSafety::safe,
        .summary = "A default for CMAKE_CUDA_ARCHITECTURES comes after CUDA is enabled",
        .explanation = R"(
Enabling CUDA puts the compiler's default into `CMAKE_CUDA_ARCHITECTURES`. From then on,
`if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)` is never true and `set(… CACHE …)` changes nothing. The build succeeds,
but for the wrong GPUs: it fails at run time with "no kernel image is available for execution on the device", or
lacks the features that the code needs.

The rule is silent for a plain `set()` before the targets, which does apply, and where every target gets its
architectures some other way. The fix moves a default that depends on nothing else; for `native`, which needs a
GPU in the build machine, it is unsafe.
)",
        .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX CUDA)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 86)
endif()
add_executable(app kernel.cu)
--- kernel.cu
)",
        .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 86)
endif()
project(app LANGUAGES CXX CUDA)
add_executable(app kernel.cu)
--- kernel.cu
)",
        .check = check,
    };
    return definition;
}

} // namespace cudagen::rules::arch_default_too_late
