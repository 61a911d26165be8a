#include "linter/analysis/source/faults.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::cuda_in_host_file {
namespace {

using namespace source;

struct CudaConstruct {
    Span where;
    std::string what;
};

/// Projects that emulate a GPU declare their own.
bool is_built_in(const FunctionInUnit& function) {
    const auto use = std::ranges::find(function->body->tokens, function->index_variable.begin, &Token::begin);
    const auto is_index = [](const Token& token) { return token.is(Role::index_variable); };
    const auto name = std::find_if(use, function->body->tokens.end(), is_index);
    return function.unit->complete && !function->is_member && name != function->body->tokens.end() &&
           function->body->variable_at(&*name) == nullptr && !function.unit->declares(name->word);
}

bool looks_like_cuda(const Function& function) {
    return function.body && (function.index_variable || launches(function));
}

std::optional<CudaConstruct> first_construct(const Unit& unit) {
    for (const FunctionInUnit& function : unit.notable_functions(looks_like_cuda)) {
        // cl.exe does not parse a template that nothing uses.
        const Call* launch = function->first_launch();
        if (launch != nullptr && (!function->is_template || unit.is_emitted(function)))
            return CudaConstruct{function->span_of(*launch), "a kernel launch"};
        if (function->index_variable && is_built_in(function) && unit.is_emitted(function))
            return CudaConstruct{function->index_variable, "device code"};
    }
    return std::nullopt;
}

void check(RuleContext& context) {
    for (const auto& [target, source, options] : compiled_sources(context)) {
        if (source.compiler != Compiler::host || paths::has_extension(source.path, ".cu")) continue;
        const auto& construct = source.code->analysis<first_construct>();
        // `-x cuda` makes Clang take the file as CUDA.
        if (!construct || std::ranges::any_of(options.arguments.entries,
                                              [](const Entry& argument) { return argument.text.starts_with("-x"); }))
            continue;
        const bool is_lone = !context.project.build_system->states_settings;
        Finding& finding = context
                               .report(is_lone ? Severity::warning : Severity::error, construct->where, "",
                                       fmt::format("{} reaches the C++ compiler, which builds {}", construct->what,
                                                   paths::filename(source.path)))
                               .causes("the file will not compile or link")
                               .advise(is_lone ? "give the file the ending .cu, and compile it with nvcc"
                                               : fmt::format("have nvcc compile {}", paths::filename(source.path)))
                               .relate(is_lone ? Span{} : source.origin.span, "the file is listed");
        if (!is_lone) finding.fix_by_setting(target, Intent::Subject::compiler, "nvcc", source.origin, &source);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "cuda-in-host-file",
    .code = "CG602",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "A launch or a kernel's body reaches the C++ compiler",
    .explanation = R"(
Only nvcc understands `<<<…>>>` and has `threadIdx`. In a .cpp, or in a header that a .cpp includes, the C++ compiler
stops with C2059, "syntax error: '<'", with C2065, or with "expected primary-expression before '<' token".

Move the launch into an ordinary function in a .cu, and call that. The fix instead has nvcc compile the whole file.
The rule is silent behind `#ifdef __CUDACC__`.
)",
    .bad = R"cu(
--- App.vcxproj
--- main.cpp
#include <cuda_runtime.h>

__global__ void work();
int main() {
    work<<<1, 1>>>();
    return cudaGetLastError();
}
--- kernel.cu
__global__ void work() {}
)cu",
    .good = R"cu(
--- App.vcxproj
--- main.cpp
int run();
int main() { return run(); }
--- kernel.cu
__global__ void work() {}
int run() {
    work<<<1, 1>>>();
    return cudaGetLastError();
}
)cu",
    .check = check,
};

} // namespace cudagen::rules::cuda_in_host_file
