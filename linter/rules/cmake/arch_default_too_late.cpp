#include "formats/cmake/facts.h"
#include "linter/context.h"
#include "support/text/strings.h"

#include <algorithm>
#include <span>

namespace cudagen::rules::arch_default_too_late {
namespace {

using cmake::Argument;
using cmake::Command;

constexpr std::string_view variable = "CMAKE_CUDA_ARCHITECTURES";

/// Whether it only tests or sets the architectures, with values that are the same anywhere in the file.
bool stands_alone(const Command& command) {
    const auto is_fixed = [](const Argument& word) {
        return word.literal || contains(word.text, "CUDAARCHS") || word.text == "${CMAKE_CUDA_ARCHITECTURES}";
    };
    const auto is_about_default = [](const Argument& word) {
        return contains(word.text, "CUDAARCHS") || contains(word.text, variable) ||
               is_one_of(word.text, {"NOT", "DEFINED", "AND", "OR", "STREQUAL", "", "(", ")"});
    };
    if (!std::ranges::all_of(command.arguments, is_fixed)) return false;
    if (command.name == "if") return std::ranges::all_of(command.arguments, is_about_default);
    const Argument* assigned = cmake::assigned_variable(command);
    return is_one_of(command.name, {"endif", "message"}) || (assigned != nullptr && assigned->text == variable);
}

/// Whether `enabling` comes before the command at `index`, in the same block.
bool follows_in_block(const std::vector<Command>& commands, std::size_t index, const Span& enabling) {
    const int depth = commands[index].depth;
    for (; index > 0 && commands[index - 1].depth >= depth; --index)
        if (commands[index - 1].span == enabling) return commands[index - 1].depth == depth;
    return false;
}

/// How safe it is to move the block right before the command that enables CUDA.
FixSafety safety_of_moving(const Span& block, const Span& enabling) {
    const std::vector<Command> commands = cmake::parse_script(*block.file).commands;
    const auto is_inside = [&](const Command& command) { return block.contains(command.span); };
    const auto first = std::ranges::find_if(commands, is_inside);
    const std::span moved(first, std::find_if_not(first, commands.end(), is_inside));
    if (moved.empty() || !std::ranges::all_of(moved, stands_alone) ||
        !follows_in_block(commands, static_cast<std::size_t>(first - commands.begin()), enabling))
        return FixSafety::none;
    // Once it applies, `native` fails on a build machine without a GPU.
    const auto asks_for_native = [](const Command& command) { return cmake::mentions(command, {"native"}); };
    return std::ranges::any_of(moved, asks_for_native) ? FixSafety::unsafe : FixSafety::safe;
}

void check(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    const auto gets_compiler_default = [](const TargetSource& cuda) {
        return std::ranges::any_of(cuda.options.architectures.entries, &Origin::is_default, &ArchitectureEntry::origin);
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
        if (const FixSafety safety = safety_of_moving(late.block, facts->cuda_language); safety != FixSafety::none)
            finding.fix(Intent::correction(Intent::Subject::order, Origin::at(late.block)), safety);
    }
}

} // namespace

extern constinit const Rule rule{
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

} // namespace cudagen::rules::arch_default_too_late
