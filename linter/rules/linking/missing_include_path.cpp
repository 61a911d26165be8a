#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/faults.h"
#include "project/cmake/facts.h"
#include "support/paths.h"
#include "support/strings.h"
#include "toolkit/api.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_include_path {
namespace {

using namespace source;

const Mention* first_toolkit_header(const Unit& unit) {
    const auto header = std::ranges::find_if(unit.external_headers, [](const Mention& included) {
        return included.certain && is_toolkit_header(included.name);
    });
    return header != unit.external_headers.end() ? &*header : nullptr;
}

/// Visual Studio 2008 also searches folders that belong to the machine. CMake's Visual Studio generators, unlike
/// Ninja, import NVIDIA's .props once the CUDA language is on.
bool may_get_it_anyway(const RuleContext& context) {
    const auto& cmake = context.configuration.cmake;
    return context.project.build_system == BuildSystem::vcproj ||
           (cmake && cmake->cuda_language && context.configuration.is_windows());
}

void check(RuleContext& context) {
    const bool is_cmake = context.project.build_system == BuildSystem::cmake;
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
            .report(may_get_it_anyway(context) ? Severity::warning : Severity::error,
                    folders.origin.is_written() && !is_cmake ? folders.origin.span : source.origin.span, target.name,
                    fmt::format("{} includes {}, but gets no include folder of the toolkit",
                                paths::filename(source.path), header->name))
            .causes(context.configuration.is_windows() ? "the compiler will stop with C1083"
                                                       : "the compiler will stop with \"No such file or directory\"")
            .advise(is_cmake ? "link CUDA::cudart_static or CUDA::toolkit from find_package(CUDAToolkit)"
                             : "add the toolkit's include folder to AdditionalIncludeDirectories")
            .relate(header->where, "it is included")
            .fix({.action = Intent::Action::append,
                  .subject = Intent::Subject::include_folders,
                  .value = toolkit_root() + "/include",
                  .at = folders.origin,
                  .target = &target});
    }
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
