#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/faults.h"
#include "model/source_kind.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cudagen::rules::device_function_in_header {
namespace {

using namespace source;

bool may_be_repeated(const Function& function) { return function.is_local || function.has_unknown_specifier; }

std::vector<const Function*> exported_by(const Outline& outline) {
    std::vector<const Function*> exported;
    for (const Function& function : outline.functions)
        if (function.defined && function.certain && function.runs_on_device() && !may_be_repeated(function))
            exported.push_back(&function);
    return exported;
}

/// The device functions and kernels that the unit's object certainly offers to the linker.
std::vector<const Function*> exported_from(const Unit& unit) {
    std::vector<const Function*> exported;
    // A header may be included into a namespace, or be made inline by a macro that is not in view.
    if (!unit.complete ||
        std::ranges::any_of(unit.files, [](const IncludedFile& file) { return file.outline->includes_within_braces; }))
        return exported;
    const auto is_declared_inline = [](const FunctionInUnit& other) {
        return !other->defined && may_be_repeated(*other.function);
    };
    for (const auto& [outline, certain] : unit.files)
        for (const Function* function : outline->analysis<exported_by>())
            if (certain && std::ranges::none_of(unit.functions_named(function->name), is_declared_inline))
                exported.push_back(function);
    return exported;
}

bool allows_repeats(const Target& target) {
    return std::ranges::any_of(target.link_arguments.entries, [](const Entry& argument) {
        return contains(argument.text, "multiple-definition") || contains(argument.text, "muldefs") ||
               icontains(argument.text, "force");
    });
}

std::string_view advice_for(const Function& function) {
    if (is_compiled_file(function.where.file->path()))
        return "do not include a file that is also compiled; include a header that only declares its functions";
    return function.space == Space::kernel
               ? "write static before it, or move it to one .cu file and leave only its declaration here"
               : "write inline before it";
}

void check_link(RuleContext& context, const Target& target) {
    const LinkInputs link(target);
    std::unordered_map<const Function*, const LinkedObject*> holders;
    std::unordered_set<const SourceFile*> reported;
    for (const LinkedObject& object : link.objects) {
        // The linker takes from a static library only what it lacks.
        const bool is_linked =
            object.member.target == &target || object.member.target->kind == TargetKind::object_library;
        if (!is_linked || !object.is_cuda() || !object.source->code) continue;
        for (const Function* function : object.source->code->analysis<exported_from>()) {
            const LinkedObject& earlier = *holders.try_emplace(function, &object).first->second;
            if (earlier.source->path == object.source->path || !reported.insert(function->where.file).second) continue;
            context
                .report(target.link_arguments.is_open() ? Severity::warning : Severity::error, function->where,
                        function->name->text,
                        fmt::format("{} is not inline, and both {} and {} hold its definition", function->name->text,
                                    earlier.file_name(), object.file_name()))
                .causes(context.configuration.is_windows() ? "the link will fail with LNK2005, \"already defined\""
                                                           : "the link will fail with \"multiple definition\"")
                .advise(advice_for(*function));
        }
    }
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets)
        if (target.certain && target.is_linked() && !allows_repeats(target)) check_link(context, target);
}

} // namespace

extern constinit const Rule rule{
    .name = "device-function-in-header",
    .code = "CG762",
    .severity = Severity::error,
    .summary = "A header defines a kernel or device function, and two files of one program include it",
    .explanation = R"(
Each file that includes the header gets a definition of its own, and the link stops with "multiple definition of"
or LNK2005. An include guard does not help, since it works within one file.

The rule reports the first such function of a header. It is silent for functions that are `inline`, `static` or
templates, for files in static libraries, and where a header is not in view.
)",
    .bad = R"cu(
--- App.vcxproj sources=blur.cu,sharpen.cu
--- pixel.cuh
#pragma once
__device__ float clip(float value) { return fminf(value, 1); }
--- blur.cu
#include "pixel.cuh"
--- sharpen.cu
#include "pixel.cuh"
)cu",
    .good = R"cu(
--- App.vcxproj sources=blur.cu,sharpen.cu
--- pixel.cuh
#pragma once
inline __device__ float clip(float value) { return fminf(value, 1); }
--- blur.cu
#include "pixel.cuh"
--- sharpen.cu
#include "pixel.cuh"
)cu",
    .check = check,
};

} // namespace cudagen::rules::device_function_in_header
