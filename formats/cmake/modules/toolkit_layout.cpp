#include "formats/cmake/modules/toolkit_layout.h"

#include "formats/cmake/language/targets.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

namespace cudagen::cmake {

void settle_toolkit(Interpreter& interpreter, const Span& where, const Text& exact) {
    ToolkitUse& use = interpreter.build.toolkit;
    const bool is_first = !std::exchange(interpreter.build.uses_cuda, true);
    if (is_first) use.origin = use.paths.origin = Origin::at(where);
    const auto name = [&](Version version, const Origin& origin, bool pinned) {
        // Once the project has seen a version, it is too late to choose another.
        const bool is_open = is_first || use.basis == ToolkitUse::Basis::option;
        if (!is_open || use.named.value || !interpreter.is_certain()) return;
        use.named = {version.without_patch(), origin};
        use.pinned = pinned;
        if (use.basis == ToolkitUse::Basis::option) return;
        use.version = version.without_patch();
        use.basis = ToolkitUse::Basis::project;
    };
    if (const auto version = Version::parse(exact.str()); version && contains(exact.str(), "."))
        name(*version, exact.origin(), true);
    for (const std::string_view variable : {"CMAKE_CUDA_COMPILER", "CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"}) {
        const Text& value = interpreter.variables.scope().text(variable);
        const auto path = is_first && value.known() ? parse_toolkit_path(value.str()) : std::nullopt;
        if (is_first && !path && value.known() && value.str().starts_with('/') && value.str().ends_with("/nvcc"))
            use.paths.add(value);
        if (!path || (!path->written_out && !path->version)) continue;
        use.paths.add(value);
        // The other two are hints, past which the search goes on.
        if (path->version) name(*path->version, value.origin(), variable == "CMAKE_CUDA_COMPILER");
    }
}

std::string full_toolkit_version(const Interpreter& interpreter) {
    return interpreter.build.toolkit.version.without_patch().str() + ".100";
}

std::string toolkit_folder(std::string_view rest) { return toolkit_root().append("/").append(rest); }

std::string toolkit_library_folder(const Setup& setup) {
    return toolkit_folder(setup.is_windows() ? "lib/x64" : "lib64");
}

std::string nvcc_file(const Interpreter& interpreter) {
    return toolkit_folder(interpreter.setup.is_windows() ? "bin/nvcc.exe" : "bin/nvcc");
}

std::string toolkit_library_file(const Interpreter& interpreter, std::string_view name) {
    if (find_cuda_library(name) == nullptr || toolkit_has_target(interpreter, name) != Truth::yes) return {};
    const std::string folder = toolkit_library_folder(interpreter.setup);
    if (interpreter.setup.is_windows()) return fmt::format("{}/{}.lib", folder, name);
    const bool is_static =
        name.ends_with("_static") || is_one_of(name, {"cudadevrt", "culibos", "cublas_device", "cufilt"});
    return fmt::format("{}/lib{}.{}", folder, name, is_static ? "a" : "so");
}

void define_toolkit_variables(Interpreter& interpreter, const std::string& prefix) {
    Variables& variables = interpreter.variables;
    variables.define(prefix + "_VERSION_MAJOR", std::to_string(interpreter.build.toolkit.version.major));
    variables.define(prefix + "_VERSION_MINOR", std::to_string(interpreter.build.toolkit.version.minor));
    variables.define(prefix + "_INCLUDE_DIRS", toolkit_folder("include"));
    variables.define(prefix + "_NVCC_EXECUTABLE", nvcc_file(interpreter));
    Table& cache = variables.cache;
    if (is_set(cache.find("CUDA_cudadevrt_LIBRARY")) == Truth::yes) return;
    for (const CudaLibrary& library : cuda_libraries()) {
        const std::string name = fmt::format("CUDA_{}_LIBRARY", library.name == "cuda" ? "cuda_driver" : library.name);
        const std::string file = toolkit_library_file(interpreter, library.name);
        if (is_set(cache.find(name)) != Truth::yes) cache.set(name, Text(file.empty() ? name + "-NOTFOUND" : file, {}));
    }
    variables.expect_prefix("CUDA");
}

} // namespace cudagen::cmake
