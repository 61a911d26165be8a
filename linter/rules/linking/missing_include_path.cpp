#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/faults.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/api.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_include_path {
namespace {

using namespace source;

constexpr Version cccl_has_own_folder{13, 0};

std::string_view missing_header_message(const RuleContext& context) {
    return context.configuration.is_windows() ? "the compiler will stop with C1083"
                                              : "the compiler will stop with \"No such file or directory\"";
}

const Mention* first_toolkit_header(const Unit& unit) {
    const auto header = std::ranges::find_if(unit.external_headers, [](const Mention& included) {
        return included.certain && is_toolkit_header(included.name);
    });
    return header != unit.external_headers.end() ? &*header : nullptr;
}

const Mention* first_template_header(const Unit& unit) {
    const auto header = std::ranges::find_if(unit.external_headers, [](const Mention& included) {
        return included.certain && !template_library_of(included.name).empty();
    });
    return header != unit.external_headers.end() ? &*header : nullptr;
}

Span place_of_folders(const RuleContext& context, const Source& source) {
    const Origin& origin = source.options->include_folders.origin;
    return origin.is_written() && !context.conventions.libraries_bring_folders ? origin.span : source.origin.span;
}

/// A folder outside the project may hold anything, and one inside may be a submodule that is not checked out.
bool may_hold_template_libraries(const RuleContext& context, const Entry& folder) {
    if (const auto in_toolkit = parse_toolkit_path(folder.text))
        return contains(in_toolkit->rest, "cccl") || (in_toolkit->version && in_toolkit->version < cccl_has_own_folder);
    const std::string_view root = paths::parent(context.project.path);
    const std::string way = to_lower(paths::relative(folder.text, root));
    return !paths::is_inside(folder.text, root) || contains(way, "cccl") || contains(way, "thrust") ||
           contains(way, "cub");
}

void check_template_folder(RuleContext& context) {
    const Truth is_added = context.conventions.adds_template_folder;
    if (context.configuration.toolkit.version < cccl_has_own_folder || is_added == Truth::yes) return;
    Severity severity = context.toolkit_error();
    if (is_added == Truth::unknown) severity = severity == Severity::error ? Severity::warning : Severity::note;
    const Target* reported = nullptr;
    for (const auto& [target, source, options] : compiled_sources(context)) {
        if (source.compiler != Compiler::host || reported == &target || paths::has_extension(source.path, ".cu"))
            continue;
        const Mention* header = source.code->analysis<first_template_header>();
        const List& folders = options.include_folders;
        const auto may_hold = [&](const Entry& folder) { return may_hold_template_libraries(context, folder); };
        if (header == nullptr || folders.is_open() || std::ranges::none_of(folders.entries, is_toolkit_folder) ||
            std::ranges::any_of(folders.entries, may_hold))
            continue;
        reported = &target;
        context
            .report(severity, place_of_folders(context, source), target.name + " cccl",
                    fmt::format("{} includes {}, which CUDA 13.0 moved to include/cccl, but does not get that folder",
                                paths::filename(source.path), header->name))
            .causes(missing_header_message(context))
            .advise(context.wording.add_template_folder)
            .relate(header->where, "it is included")
            .fix_by_adding(target, Intent::Subject::include_folders, toolkit_root() + "/include/cccl", folders.origin);
    }
}

void check_toolkit_folder(RuleContext& context) {
    const Target* reported = nullptr;
    for (const auto& [target, source, options] : compiled_sources(context)) {
        if (source.compiler != Compiler::host || reported == &target || paths::has_extension(source.path, ".cu"))
            continue;
        const Mention* header = source.code->analysis<first_toolkit_header>();
        const List& folders = options.include_folders;
        if (header == nullptr || std::ranges::any_of(folders.entries, [&](const Entry& folder) {
                return is_toolkit_folder(folder) ||
                       (!paths::is_inside(folder.text, paths::parent(context.project.path)) &&
                        icontains(paths::relative(folder.text, target.folder), "cuda"));
            }))
            continue;
        if (folders.is_open()) {
            context.unchecked("the include folders", folders.open_because);
            continue;
        }
        reported = &target;
        context
            .report(context.conventions.may_add_include_folder ? Severity::warning : Severity::error,
                    place_of_folders(context, source), target.name,
                    fmt::format("{} includes {}, but gets no include folder of the toolkit",
                                paths::filename(source.path), header->name))
            .causes(missing_header_message(context))
            .advise(context.wording.add_include_folder)
            .relate(header->where, "it is included")
            .fix_by_adding(target, Intent::Subject::include_folders, toolkit_root() + "/include", folders.origin);
    }
}

void check(RuleContext& context) {
    check_toolkit_folder(context);
    check_template_folder(context);
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "missing-include-path",
        .code = "CG106",
        .severity = Severity::error,
        .fix = FixSafety::safe,
        .summary = "A C++ file includes a toolkit header, and has no include folder for it",
        .explanation = R"(
nvcc finds the toolkit's headers by itself; the host compiler does not. It stops with C1083, "Cannot open include
file: 'cuda_runtime.h'", or "cuda_runtime.h: No such file or directory".

CMake gives C++ files the folder only through a `CUDA::` target. NVIDIA's .props adds it, but a list that leaves out
`%(AdditionalIncludeDirectories)` discards it again. For CMake on Windows this is a warning, since only Ninja fails
and the Visual Studio generators add the folder.

CUDA 13 keeps Thrust, CUB and libcu++ in include/cccl, which a C++ file needs as a second folder. CMake adds it from
3.31.9, 4.0.4 and 4.1.1 on, so for a project that accepts an older CMake this is a warning.

The rule is silent where an include folder is unknown or looks like a toolkit's.
)",
        .bad = R"cu(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX CUDA)
add_executable(app main.cpp kernel.cu)
--- main.cpp
#include <cuda_runtime.h>
--- kernel.cu
)cu",
        .good = R"cu(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX CUDA)
add_executable(app main.cpp kernel.cu)
find_package(CUDAToolkit REQUIRED)
target_link_libraries(app PRIVATE CUDA::cudart_static)
--- main.cpp
#include <cuda_runtime.h>
--- kernel.cu
)cu",
        .check = check,
    };
    return definition;
}

} // namespace cudagen::rules::missing_include_path
