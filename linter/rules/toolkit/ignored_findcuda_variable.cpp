#include "linter/context.h"
#include "project/cmake/facts.h"
#include "support/source_file.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::ignored_findcuda_variable {
namespace {

/// Whether the files get what the variable asks for some other way, so that ignoring it does no harm.
bool is_redundant(const RuleContext& context, const cmake::FindCudaVariable& variable) {
    return std::ranges::any_of(context.cuda_settings(), [&](const TargetSource& cuda) {
        if (variable.name == "CUDA_SEPARABLE_COMPILATION") return !cuda.options.relocatable.is(false);
        return variable.name == "CUDA_HOST_COMPILER" && !cuda.options.host_compiler.is({});
    });
}

/// The command with the language's variable in the place of FindCUDA's; empty where that would not mean the same.
std::string rewritten(const cmake::FindCudaVariable& variable, const std::string& successor) {
    const std::string_view command = text_of(variable.origin.statement);
    if (text_of(variable.origin.span) != variable.name || contains(command, "CACHE")) return {};
    if (variable.name == "CUDA_SEPARABLE_COMPILATION") return replace_all(command, variable.name, successor);
    // Setting the flags outright would drop CMake's own, so only additions carry over.
    const bool adds = istarts_with(command, "string") || contains(command, "\"${" + variable.name + "} ");
    if (!variable.name.starts_with("CUDA_NVCC_FLAGS") || !variable.holds_command_line || !adds) return {};
    return replace_all(replace_all(command, variable.name, successor), "\r\n", "\n");
}

void check(RuleContext& context) {
    const auto& facts = context.configuration.cmake;
    if (!facts || context.cuda_sources().empty()) return;
    for (const cmake::FindCudaVariable& variable : facts->find_cuda_variables) {
        if (is_redundant(context, variable)) continue;
        const std::string successor = "CMAKE_" + replace_all(variable.name, "NVCC_", "");
        Finding& finding = context
                               .report(Severity::warning, variable.origin.span, variable.name,
                                       fmt::format("{} has no effect: only FindCUDA reads it, and the CUDA language "
                                                   "compiles this project",
                                                   variable.name))
                               .relate(facts->cuda_language, "the language is enabled")
                               .advise("use " + successor);
        if (const std::string command = rewritten(variable, successor); !command.empty())
            finding.fix(Intent::replace_text(variable.origin.statement, command));
    }
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "ignored-findcuda-variable",
        .code = "CG511",
        .severity = Severity::warning,
        .fix = FixSafety::unsafe,
        .summary = "A FindCUDA variable is set, but the CUDA language does the compiling",
        .explanation = R"(
`CUDA_NVCC_FLAGS`, `CUDA_HOST_COMPILER` and the variable `CUDA_SEPARABLE_COMPILATION` belong to the old FindCUDA
module. A target made by `add_executable` or `add_library` never sees them, so architectures, `--use_fast_math` and
relocatable code are silently lost. The language reads `CMAKE_CUDA_FLAGS`, `CMAKE_CUDA_HOST_COMPILER` and
`CMAKE_CUDA_SEPARABLE_COMPILATION`.

The rule is silent where the project passes the variable on itself, and where FindCUDA compiles any file.
)",
        .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX CUDA)
set(CUDA_NVCC_FLAGS "${CUDA_NVCC_FLAGS} --use_fast_math")
add_executable(app kernel.cu)
--- kernel.cu
)",
        .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX CUDA)
set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} --use_fast_math")
add_executable(app kernel.cu)
--- kernel.cu
)",
        .check = check,
    };
    return definition;
}

} // namespace cudagen::rules::ignored_findcuda_variable
