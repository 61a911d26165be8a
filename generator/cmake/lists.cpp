#include "generator/cmake/files.h"
#include "generator/names.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::generator {
namespace {

/// One function for each paragraph of the file.
class ListsWriter {
public:
    explicit ListsWriter(const Description& description)
        : description_(description), settings_(description.settings), project_(cmake_target_name(description.name)) {}

    std::string write() {
        preamble();
        language_settings();
        compile_options();
        for (const TargetDescription& target : description_.targets)
            declare(target);
        tests();
        package();
        return script_.finish();
    }

private:
    [[nodiscard]] std::vector<std::string> names_where(bool TargetDescription::* flag) const {
        std::vector<std::string> names;
        for (const TargetDescription& target : description_.targets)
            if (target.*flag) names.push_back(cmake_target_name(target.name));
        return names;
    }

    void preamble() {
        const bool has_c = std::ranges::any_of(description_.targets, [](const TargetDescription& target) {
            return std::ranges::any_of(target.sources,
                                       [](const auto& file) { return paths::has_extension(file, ".c"); });
        });
        script_.command("cmake_minimum_required", "VERSION " + oldest_cmake(settings_).str());
        script_.gap();
        write_default_architectures(script_, transformed(settings_.architectures, &BuiltArchitecture::for_cmake));
        script_.command("project", fmt::format("{} VERSION 0.1.0 LANGUAGES {}CXX CUDA", project_, has_c ? "C " : ""));
        script_.command("find_package", "CUDAToolkit REQUIRED");
        script_.gap();
    }

    void language_settings() {
        for (const std::string_view language : {"CXX", "CUDA"}) {
            const int standard = settings_.standard == 3 ? 98 : settings_.standard;
            script_.command("set", fmt::format("CMAKE_{}_STANDARD {}", language, standard));
            script_.command("set", fmt::format("CMAKE_{}_STANDARD_REQUIRED ON", language));
        }
        script_.command(
            "set", fmt::format("CMAKE_CUDA_RUNTIME_LIBRARY {}", settings_.static_cuda_runtime ? "Static" : "Shared"));
        script_.command("set", fmt::format("CMAKE_MSVC_RUNTIME_LIBRARY \"MultiThreaded$<$<CONFIG:Debug>:Debug>{}\"",
                                           settings_.static_c_runtime ? "" : "DLL"));
        script_.comment("clangd cannot read include folders from nvcc's response files.");
        script_.command("set", "CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES OFF");
        script_.gap();
    }

    void compile_options() {
        const auto only_for = [](std::string_view language, std::string_view option) {
            return fmt::format("\"$<$<COMPILE_LANGUAGE:{}>:{}>\"", language, option);
        };
        script_.comment("Debug builds can step through kernels; the others keep line numbers for the profiler.");
        script_.command("add_compile_options", only_for("CUDA", "$<IF:$<CONFIG:Debug>,-G,-lineinfo>"));
        if (settings_.verbose_ptxas) script_.command("add_compile_options", only_for("CUDA", "--ptxas-options=-v"));
        script_.begin_if("MSVC");
        script_.command("add_compile_options", "", {only_for("CXX", "/W3"), only_for("CUDA", "-Xcompiler=/W3")});
        if (description_.uses_thrust) {
            script_.begin_if("CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL " +
                             first_toolkit_with_conforming_thrust.str());
            script_.comment("Thrust needs MSVC's conforming preprocessor.");
            script_.command("add_compile_options", only_for("CUDA", "-Xcompiler=/Zc:preprocessor"));
            script_.end_if();
        }
        script_.begin_else();
        script_.command("add_compile_options", "",
                        {only_for("CXX", "-Wall;-Wextra"), only_for("CUDA", "-Xcompiler=-Wall,-Wextra")});
        script_.end_if();
        script_.gap();
    }

    void declare(const TargetDescription& target) {
        const std::string name = cmake_target_name(target.name);
        script_.add_target(name, target.kind, transformed(target.sources, cmake_literal));
        if (target.install && target.kind != TargetKind::executable)
            script_.command("add_library", fmt::format("{0}::{1} ALIAS {1}", project_, name));
        if (!target.include_folder.empty()) {
            const std::string folder = "${PROJECT_SOURCE_DIR}/" + escape_cmake(target.include_folder);
            script_.command("target_include_directories", name + " PUBLIC",
                            {target.install ? fmt::format("\"$<BUILD_INTERFACE:{}>\"", folder)
                                            : cmake_literal(target.include_folder)});
        }
        script_.command_if_any("target_compile_definitions", name + " PRIVATE",
                               transformed(target.defines, cmake_literal));
        std::vector<std::string> links = transformed(target.links, cmake_target_name);
        links.push_back(imported_cuda_target(settings_.runtime_library()));
        for (const std::string& library : target.libraries)
            links.push_back(imported_cuda_target(library));
        script_.command("target_link_libraries", name + " PRIVATE", links);
        properties(target, name);
        script_.gap();
    }

    void properties(const TargetDescription& target, const std::string& name) {
        std::vector<std::string> values;
        if (target.relocatable) values.emplace_back("CUDA_SEPARABLE_COMPILATION ON");
        if (target.relocatable && target.kind == TargetKind::static_library) {
            script_.comment("The library links its own device code, so that its users need no CUDA compiler.");
            values.emplace_back("CUDA_RESOLVE_DEVICE_SYMBOLS ON");
        }
        if (target.kind == TargetKind::static_library) values.emplace_back("POSITION_INDEPENDENT_CODE ON");
        if (target.kind == TargetKind::shared_library)
            values.insert(values.end(), {"CXX_VISIBILITY_PRESET hidden", "CUDA_VISIBILITY_PRESET hidden"});
        script_.command_if_any("set_target_properties", name + " PROPERTIES", values);
    }

    void tests() {
        std::vector<std::string> names = names_where(&TargetDescription::test);
        script_.command("enable_testing", "");
        for (const std::string& name : names)
            script_.command("add_test", fmt::format("NAME {0} COMMAND {0}", name));
        script_.comment("Without a GPU these exit with 77, which counts as skipped and never as passed.");
        names.emplace_back("PROPERTIES SKIP_RETURN_CODE 77");
        script_.command("set_tests_properties", "", names);
        script_.gap();
    }

    void package() {
        std::vector<std::string> installed = names_where(&TargetDescription::install);
        if (installed.empty()) return;
        script_.comment(fmt::format("After `cmake --install`, other projects can call find_package({}).", project_));
        script_.command("include", "CMakePackageConfigHelpers");
        script_.command("include", "GNUInstallDirs");
        script_.command("set", fmt::format("package_folder ${{CMAKE_INSTALL_LIBDIR}}/cmake/{}", project_));
        installed.insert(installed.end(), {fmt::format("EXPORT {}Targets", project_),
                                           "INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}"});
        script_.command("install", "TARGETS", installed);
        for (const TargetDescription& target : description_.targets)
            if (target.install && !target.include_folder.empty())
                script_.command("install",
                                fmt::format("DIRECTORY {} TYPE INCLUDE", cmake_literal(target.include_folder + '/')));
        script_.command("install",
                        fmt::format("EXPORT {0}Targets NAMESPACE {0}:: DESTINATION ${{package_folder}}", project_));
        script_.command("write_basic_package_version_file",
                        project_ + "ConfigVersion.cmake COMPATIBILITY SameMinorVersion");
        script_.command("install", "FILES",
                        {fmt::format("cmake/{}Config.cmake", project_),
                         fmt::format("${{PROJECT_BINARY_DIR}}/{}ConfigVersion.cmake", project_),
                         "DESTINATION ${package_folder}"});
    }

    const Description& description_;
    const BuildSettings& settings_;
    std::string project_;
    CMakeScript script_;
};

} // namespace

Version oldest_cmake(const std::vector<Architecture>& architectures, int cuda_standard) {
    Version oldest{3, 21};
    for (const Architecture architecture : architectures)
        if (architecture.suffix != 0)
            oldest = std::max(oldest, architecture.suffix == 'a' ? Version{3, 25} : Version{3, 31, 8});
    if (cuda_standard >= 20) oldest = std::max(oldest, cuda_standard == 20 ? Version{3, 25, 2} : Version{4, 4});
    return oldest;
}

Version oldest_cmake(const BuildSettings& settings) {
    return oldest_cmake(transformed(settings.architectures, &BuiltArchitecture::architecture), settings.standard);
}

void write_default_architectures(CMakeScript& script, const std::vector<std::string>& architectures) {
    script.comment("The GPUs to build for. A plain number gives machine code, and PTX for newer GPUs.");
    script.comment("This has to come before project(), which would fill in the compiler's default.");
    script.begin_if("NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS}");
    script.command("set", "CMAKE_CUDA_ARCHITECTURES", architectures);
    script.end_if();
    script.gap();
}

std::string write_cmake_lists(const Description& description) { return ListsWriter(description).write(); }

} // namespace cudagen::generator
