#include "formats/cmake/facts.h"
#include "linter/context.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cudagen::rules::ignored_findcuda_variable {
namespace {

/// Whether the files get what the variable asks for some other way, so that ignoring it does no harm.
bool is_redundant(const RuleContext& context, const cmake::FindCudaVariable& variable) {
    return std::ranges::any_of(context.cuda_settings(), [&](const TargetSource& cuda) {
        if (variable.name == "CUDA_SEPARABLE_COMPILATION") return !cuda.options.relocatable.is(false);
        return variable.name == "CUDA_HOST_COMPILER" && !cuda.options.host_compiler.is({});
    });
}

/// Whether any command, run or not, hands the variable's value to something else.
bool is_passed_on(const cmake::Facts& facts, const std::string& name) {
    const std::string reference = "${" + (name.starts_with("CUDA_NVCC_FLAGS_") ? "CUDA_NVCC_FLAGS_" : name + "}");
    const auto reads = [&](const cmake::Command& command) {
        const cmake::Argument* assigned = cmake::assigned_variable(command);
        if (command.name == "message" || (assigned != nullptr && assigned->text == name)) return false;
        if (command.name == "string" && has_item(command.arguments, name, &cmake::Argument::text)) return false;
        const bool takes_names = is_one_of(command.name, {"foreach", "list", "if", "elseif"});
        return cmake::mentions(command, {takes_names ? name : reference});
    };
    return std::ranges::any_of(facts.scripts, [&](const SourceFile* file) {
        return contains(file->text(), "CUDA_") && std::ranges::any_of(cmake::parse_script(*file).commands, reads);
    });
}

void check(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (!facts || facts->compiles_with_find_cuda || facts->has_unread_code || context.cuda_sources().empty()) return;
    std::map<std::string, bool> passed_on;
    for (const cmake::FindCudaVariable& variable : facts->find_cuda_variables) {
        if (variable.is_off || is_redundant(context, variable)) continue;
        if (!passed_on.contains(variable.name)) passed_on[variable.name] = is_passed_on(*facts, variable.name);
        if (passed_on[variable.name]) continue;
        const std::string successor = "CMAKE_" + replace_all(variable.name, "NVCC_", "");
        Finding& finding = context
                               .report(Severity::warning, variable.origin.span, variable.name,
                                       fmt::format("{} has no effect: only FindCUDA reads it, and the CUDA language "
                                                   "compiles this project",
                                                   variable.name))
                               .relate(facts->cuda_language, "the language is enabled")
                               .advise("use " + successor);
        if (variable.name == "CUDA_SEPARABLE_COMPILATION" ||
            (variable.name.starts_with("CUDA_NVCC_FLAGS") && variable.holds_command_line))
            finding.fix(Intent::correction(Intent::Subject::variable, variable.origin, successor, variable.name));
    }
}

} // namespace

extern constinit const Rule rule{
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

} // namespace cudagen::rules::ignored_findcuda_variable
