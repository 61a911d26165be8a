#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/faults.h"
#include "support/collections.h"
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

const Mention* first_toolkit_header(const Unit& unit) {
    return first_where(unit.external_headers,
                       [](const Mention& header) { return header.certain && is_toolkit_header(header.name); });
}

const Mention* first_template_header(const Unit& unit) {
    return first_where(unit.external_headers, [](const Mention& header) {
        return header.certain && !template_library_of(header.name).empty();
    });
}

bool is_host_file(const Source& source) {
    return source.compiler == Compiler::host && !paths::has_extension(source.path, ".cu");
}

/// `lack` follows "main.cpp includes x.h, " in the message.
Finding& report(RuleContext& context, Severity severity, std::string subject, const Source& source,
                const Mention& header, std::string_view lack) {
    const Origin& folders = source.options->include_folders.origin;
    const bool is_written = folders.is_written() && !context.conventions.libraries_bring_folders;
    return context
        .report(severity, is_written ? folders.span : source.origin.span, std::move(subject),
                fmt::format("{} includes {}, {}", paths::filename(source.path), header.name, lack))
        .causes(context.configuration.is_windows() ? "the compiler will stop with C1083"
                                                   : "the compiler will stop with \"No such file or directory\"")
        .relate(header.where, "it is included");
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
        if (!is_host_file(source) || reported == &target) continue;
        const Mention* header = source.code->analysis<first_template_header>();
        const List& folders = options.include_folders;
        const auto may_hold = [&](const Entry& folder) { return may_hold_template_libraries(context, folder); };
        if (header == nullptr || folders.is_open() || std::ranges::none_of(folders.entries, is_toolkit_folder) ||
            std::ranges::any_of(folders.entries, may_hold))
            continue;
        reported = &target;
        report(context, severity, target.name + " cccl", source, *header,
               "which CUDA 13.0 moved to include/cccl, but does not get that folder")
            .advise(context.wording.add_template_folder)
            .fix_by_adding(target, Intent::Subject::include_folders, toolkit_root() + "/include/cccl", folders.origin);
    }
}

void check_toolkit_folder(RuleContext& context) {
    const Target* reported = nullptr;
    for (const auto& [target, source, options] : compiled_sources(context)) {
        if (!is_host_file(source) || reported == &target) continue;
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
        report(context, context.conventions.may_add_include_folder ? Severity::warning : Severity::error, target.name,
               source, *header, "but gets no include folder of the toolkit")
            .advise(context.wording.add_include_folder)
            .fix_by_adding(target, Intent::Subject::include_folders, toolkit_root() + "/include", folders.origin);
    }
}

void check(RuleContext& context) {
    check_toolkit_folder(context);
    check_template_folder(context);
}

} // namespace

extern constinit const Rule rule{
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

} // namespace cudagen::rules::missing_include_path
