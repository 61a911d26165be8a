#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/program.h"
#include "linter/context.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api.h"
#include "toolkit/libraries.h"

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
        return name.library != nullptr && !has_item(calls, name.library, &LibraryCall::api) &&
               includes_its_header(unit, *name.library);
    };
    unit.for_each_toolkit_call(is_new, [&](const Function& function, const Call& call) {
        calls.push_back({call.name->library, call.name, function.span_of(call)});
    });
    return calls;
}

/// NPP was one library until 5.5, and its image functions were one until 8.0.
std::string_view library_in(Version toolkit, const LibraryApi& api) {
    if (!api.is_part_of_npp()) return api.library;
    if (!find_cuda_library("nppc")->is_in(toolkit)) return "npp";
    return find_cuda_library(api.library)->is_in(toolkit) ? api.library : "nppi";
}

/// CMake's targets bring the libraries that they depend on.
bool comes_with(const LinkedLibrary& linked, std::string_view wanted) {
    if (!linked.is_toolkit_target()) return false;
    return (linked.name.starts_with("cusolver") && is_one_of(wanted, {"cublas", "cublasLt", "cusparse"})) ||
           (linked.name.starts_with("cublas") && wanted == "cublasLt") ||
           (linked.name.starts_with("npp") && wanted == "nppc");
}

bool may_link(const LinkInputs& inputs, std::string_view wanted) {
    return std::ranges::any_of(inputs.libraries, [&](const LinkedLibrary& linked) {
        const auto is = [&](std::string_view name) {
            if (!istarts_with(linked.name, name)) return false;
            const std::string_view rest = std::string_view(linked.name).substr(name.size());
            return rest.empty() || rest.starts_with('_') || is_digit(rest.front());
        };
        // Where the old names of NPP are wrong, library-unavailable says so.
        return is(wanted) || comes_with(linked, wanted) || (wanted == "cuda" && is("nvcuda")) ||
               (wanted.starts_with("npp") && is("npp")) || (wanted.starts_with("nppi") && is("nppi"));
    });
}

struct MissingLibrary {
    std::string_view library;
    const LinkedObject* object = nullptr;
    const LibraryCall* call = nullptr;
};

/// Takes one library, or the parts of NPP.
void report(RuleContext& context, const Target& target, const LinkInputs& inputs,
            std::span<const MissingLibrary> missing) {
    const auto& [library, object, call] = missing.front();
    const auto names = transformed(missing, [&](const auto& part) { return context.wording.library(part.library); });
    Span where = context.conventions.libraries_bring_folders ? target.origin.span : object->source->origin.span;
    if (target.libraries.origin.is_written()) where = target.libraries.origin.span;
    const bool is_npp = call->api->is_part_of_npp();
    Finding& finding = context
                           .report(Severity::error, where, fmt::format("{} {}", target.name, is_npp ? "npp" : library),
                                   fmt::format("{} does not link {}, which {} calls", target.name, join_in_words(names),
                                               missing.size() == 1 ? object->file_name() : "its code"))
                           .causes(undefined_symbol_failure(context.configuration, "LNK2019"))
                           .advise(context.wording.link_library, join(names, " "));
    // The static parts of NPP have to be linked in a certain order, and not beside the shared ones.
    const bool has_static_parts = is_npp && std::ranges::any_of(inputs.libraries, [](const LinkedLibrary& linked) {
                                      return linked.name.starts_with("npp") && linked.name.ends_with("_static");
                                  });
    for (const MissingLibrary& part : missing) {
        finding.relate(part.call->where, part.call->name->text + " is called");
        if (!has_static_parts)
            finding.fix_by_adding(target, Intent::Subject::libraries, std::string(part.library),
                                  target.libraries.origin);
    }
}

void check_target(RuleContext& context, const Target& target) {
    const LinkInputs inputs(target);
    const Version toolkit = context.configuration.toolkit.version;
    std::vector<std::string_view> seen;
    std::vector<MissingLibrary> npp_parts;
    for (const LinkedObject& object : inputs.objects) {
        if (!object.source->code) continue;
        for (const LibraryCall& call : object.source->code->analysis<library_calls>()) {
            const MissingLibrary missing{library_in(toolkit, *call.api), &object, &call};
            if (has_item(seen, missing.library) || may_link(inputs, missing.library) || !object.is_pulled_into(target))
                continue;
            seen.push_back(missing.library);
            if (!inputs.open_because.empty()) context.unchecked("the linked libraries", inputs.open_because);
            else if (!Program(target).definitions_of(call.name).empty()) continue;
            else if (call.api->is_part_of_npp()) npp_parts.push_back(missing);
            else report(context, target, inputs, {&missing, 1});
        }
    }
    if (!npp_parts.empty()) report(context, target, inputs, npp_parts);
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets)
        if (target.certain &&
            (context.configuration.is_windows() ? target.is_linked() : target.kind == TargetKind::executable))
            check_target(context, target);
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-cuda-library",
    .code = "CG103",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "The code calls a toolkit library that is not linked",
    .explanation = R"(
Including cublas_v2.h only declares cuBLAS. Unlike the runtime, no build links it by default, and the same holds for
cuFFT, cuRAND, cuSPARSE, cuSOLVER, NPP, nvJPEG, NVRTC and the driver API. The link fails with LNK2019, "unresolved
external symbol cublasCreate_v2", or with "undefined reference". Often only one configuration lacks the library. NPP
comes in eleven parts, and the rule names those that hold the functions called.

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

} // namespace cudagen::rules::missing_cuda_library
