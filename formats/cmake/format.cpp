#include "formats/cmake/format.h"

#include "formats/cmake/edit/cmake_editor.h"
#include "formats/cmake/facts.h"
#include "formats/cmake/reader.h"
#include "support/collections.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

FileRole role_of(std::string_view path) {
    const std::string_view name = paths::filename(path);
    if (iequals(name, "CMakeLists.txt")) return FileRole::project;
    const bool is_part = paths::has_extension(name, ".cmake") ||
                         is_one_of_ignoring_case(name, {"CMakePresets.json", "CMakeUserPresets.json"});
    return is_part ? FileRole::part : FileRole::none;
}

bool is_build_tree(const std::string& folder, FileCache& files) {
    const auto has = [&](std::string_view name) {
        return std::ranges::binary_search(files.list(folder), name, {}, &FolderEntry::name);
    };
    // A build made inside the source folder leaves a cache too, and that folder has to be searched.
    return has("CMakeCache.txt") && !has("CMakeLists.txt");
}

std::vector<Span> command_spans(const SourceFile& file) {
    if (!is_one_of_ignoring_case(paths::extension(file.path()), {".txt", ".cmake"})) return {};
    return transformed(parse_script(file).commands, &Command::span);
}

Wording wording_for(bool find_cuda) {
    return {
        .set_architectures = "set CMAKE_CUDA_ARCHITECTURES before project()",
        .compile_with_nvcc = "let the CUDA language compile it",
        .enable_cuda = "add CUDA to the languages of project()",
        .use_cxx17 = "set the CUDA standard to 17",
        .use_toolkit_variable = "use find_package(CUDAToolkit) and its CUDA:: targets",
        .add_include_folder = "link CUDA::cudart_static or CUDA::toolkit from find_package(CUDAToolkit)",
        .add_template_folder = "add the toolkit's include/cccl folder to the target; CMake does that itself only from "
                               "3.31.9, 4.0.4 and 4.1.1 on, and never for FindCUDA",
        .add_library_folder = "link the CUDA:: target from find_package(CUDAToolkit) instead",
        .link_device_runtime = "link ${CUDA_cudadevrt_LIBRARY}",
        .pass_to_host = "limit it to C++ with $<COMPILE_LANGUAGE:CXX>, and give CUDA -Xcompiler={0}",
        .make_relocatable = "set CUDA_SEPARABLE_COMPILATION to ON for {0}",
        .run_device_link =
            find_cuda ? "set CUDA_SEPARABLE_COMPILATION to ON before {0}" : "set CUDA_RESOLVE_DEVICE_SYMBOLS on {0}",
        .make_position_independent =
            find_cuda ? "add -Xcompiler=-fPIC to CUDA_NVCC_FLAGS; FindCUDA ignores POSITION_INDEPENDENT_CODE"
                      : "set POSITION_INDEPENDENT_CODE to ON for {0}",
        .library = imported_cuda_target,
        .link_library = "link {0} from find_package(CUDAToolkit)",
        .link_runtime = "link {0}",
        .missing_source = "CMake will stop with \"Cannot find source file\"",
        .missing_toolkit = "CMake will not find the toolkit",
    };
}

Conventions conventions_of(const Configuration& configuration) {
    const Facts& facts = *facts_of(configuration);
    const bool language = static_cast<bool>(facts.cuda_language);
    const bool find_cuda = facts.compiles_with_find_cuda;
    // 3.31.9 and 4.0.4 have it too, but a project cannot require those and shut out 4.0.0.
    const bool requires_cccl_support = std::ranges::any_of(
        facts.minimum_versions, [](const MinimumVersion& minimum) { return minimum.version >= Version{4, 1, 1}; });
    return {
        .wording = wording_for(find_cuda),
        // The Visual Studio generators, unlike Ninja, import NVIDIA's .props once the CUDA language is on.
        .may_add_include_folder = language && configuration.is_windows(),
        // What the CUDA language adds is among the target's folders, except for a target of FindCUDA's.
        .may_add_library_folder = language && find_cuda,
        .adds_template_folder = find_cuda               ? Truth::no
                                : requires_cccl_support ? Truth::yes
                                                        : Truth::unknown,
        .libraries_bring_folders = true,
        .links_device_runtime = language,
        .nvcc_ignores_position_independence = find_cuda,
        .shares_static_libraries = true,
        .is_portable = true,
        .skips_cu_files = !language && !find_cuda,
        .ignores_set_architectures = !facts.late_defaults.empty(),
    };
}

std::string how_to_build(const BuildWords& words) {
    return "cmake -S " + words.folder + " -B build-upgraded" + words.arguments + " && cmake --build build-upgraded";
}

} // namespace

const BuildSystem& format() {
    static constexpr BuildSystem definition{.name = "CMake",
                                            .file_names = "CMakeLists.txt",
                                            .role_of = role_of,
                                            .is_build_tree = is_build_tree,
                                            .read = read_projects,
                                            .statements = command_spans,
                                            .conventions = conventions_of,
                                            .editor = &edit::cmake_editor,
                                            .how_to_build = how_to_build};
    return definition;
}

} // namespace cudagen::cmake
