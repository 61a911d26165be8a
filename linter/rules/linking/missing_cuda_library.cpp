#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/program.h"
#include "linter/context.h"
#include "support/strings.h"
#include "toolkit/api.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_cuda_library {
namespace {

using namespace source;

struct LibraryCall {
    const LibraryApi* api = nullptr;
    const Word* name = nullptr;
    Span where;
};

bool includes_its_header(const Unit& unit, const LibraryApi& api) {
    return std::ranges::any_of(split_words(api.headers), [&](std::string_view start) {
        return std::ranges::any_of(unit.external_headers, [&](const Mention& header) {
            return header.certain && header.name.starts_with(start);
        });
    });
}

/// The first call of each library.
std::vector<LibraryCall> library_calls(const Unit& unit) {
    std::vector<LibraryCall> calls;
    const auto is_new = [&](const Word& name) {
        return name.library != nullptr && std::ranges::count(calls, name.library, &LibraryCall::api) == 0 &&
               includes_its_header(unit, *name.library);
    };
    unit.for_each_toolkit_call(is_new, [&](const Function& function, const Call& call) {
        calls.push_back({call.name->library, call.name, function.span_of(call)});
    });
    return calls;
}

bool may_link(const LinkInputs& inputs, const LibraryApi& api) {
    return std::ranges::any_of(inputs.libraries, [&](const LinkedLibrary& library) {
        // CMake's targets bring the libraries that they depend on.
        if (library.entry->text.starts_with("CUDA::") && library.name.starts_with("cusolver") &&
            is_one_of(api.library, {"cublas", "cusparse"}))
            return true;
        if (library.entry->text.starts_with("CUDA::") && api.library == "cublasLt" &&
            library.name.starts_with("cublas"))
            return true;
        if (!istarts_with(library.name, api.library)) return api.library == "cuda" && iequals(library.name, "nvcuda");
        const std::string_view rest = std::string_view(library.name).substr(api.library.size());
        return api.comes_in_parts || rest.empty() || rest.starts_with('_') || is_digit(rest.front());
    });
}

void report(RuleContext& context, const Target& target, const LinkedObject& object, const LibraryCall& call) {
    const LibraryApi& api = *call.api;
    const bool is_cmake = context.project.build_system == BuildSystem::cmake;
    const std::string name = is_cmake ? fmt::format("CUDA::{}", api.library == "cuda" ? "cuda_driver" : api.library)
                                      : fmt::format("{}.lib", api.library);
    Span where = is_cmake ? target.origin.span : object.source->origin.span;
    if (target.libraries.origin.is_written()) where = target.libraries.origin.span;
    Finding& finding = context
                           .report(Severity::error, where, fmt::format("{} {}", target.name, api.library),
                                   fmt::format("{} does not link {}, which {} calls", target.name,
                                               api.comes_in_parts ? std::string(api.title) : name, object.file_name()))
                           .causes(context.configuration.is_windows() ? "the link will fail with LNK2019"
                                                                      : "the link will fail with undefined references")
                           .relate(call.where, call.name->text + " is called");
    if (api.comes_in_parts) {
        finding.advise(fmt::format("link nppc, and the part of {} that has {}", api.title, call.name->text));
        return;
    }
    finding
        .advise(is_cmake ? fmt::format("link {} from find_package(CUDAToolkit)", name)
                         : fmt::format("add {} to the linker's AdditionalDependencies", name))
        .fix({.action = Intent::Action::append,
              .subject = Intent::Subject::libraries,
              .value = std::string(api.library),
              .at = target.libraries.origin,
              .target = &target});
}

void check_target(RuleContext& context, const Target& target) {
    const LinkInputs inputs(target);
    std::vector<const LibraryApi*> reported;
    for (const LinkedObject& object : inputs.objects) {
        if (!object.source->code) continue;
        for (const LibraryCall& call : object.source->code->analysis<library_calls>()) {
            if (std::ranges::count(reported, call.api) > 0 || may_link(inputs, *call.api) ||
                !object.is_pulled_into(target))
                continue;
            reported.push_back(call.api);
            if (!inputs.open_because.empty()) context.unchecked("the linked libraries", inputs.open_because);
            else if (Program(target).definitions_of(call.name).empty()) report(context, target, object, call);
        }
    }
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets)
        if (target.certain &&
            (context.configuration.is_windows() ? target.is_linked() : target.kind == TargetKind::executable))
            check_target(context, target);
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "missing-cuda-library",
        .code = "CG103",
        .severity = Severity::error,
        .fix = FixSafety::safe,
        .summary = "The code calls a toolkit library that is not linked",
        .explanation = R"(
Including cublas_v2.h only declares cuBLAS. Unlike the runtime, no build links it by default, and the same holds for
cuFFT, cuRAND, cuSPARSE, cuSOLVER, NPP, nvJPEG, NVRTC and the driver API. The link fails with LNK2019, "unresolved
external symbol cublasCreate_v2", or with "undefined reference". Often only one configuration lacks the library.

The rule is silent where the project declares the function itself to load it at run time, for cuRAND's device
functions, for inline functions that nothing calls, and for calls under an `#if` that is not known.
)",
        .bad = R"cu(
--- App.vcxproj
--- main.cpp
#include <cublas_v2.h>

int main() {
    cublasHandle_t handle;
    return cublasCreate(&handle);
}
)cu",
        .good = R"cu(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalDependencies>cublas.lib;%(AdditionalDependencies)</AdditionalDependencies>
  </Link>
</ItemDefinitionGroup>
--- main.cpp
#include <cublas_v2.h>

int main() {
    cublasHandle_t handle;
    return cublasCreate(&handle);
}
)cu",
        .check = check,
    };
    return definition;
}

} // namespace cudagen::rules::missing_cuda_library
