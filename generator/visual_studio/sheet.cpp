#include "generator/description.h"
#include "generator/visual_studio/files.h"
#include "generator/visual_studio/layout.h"
#include "generator/visual_studio/xml_writer.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::generator {
namespace {

std::string code_generation(const BuildSettings& settings) {
    const auto pair_of = [](const BuiltArchitecture& built) {
        return GpuCode::ptx_for(built.architecture).str() + ',' + GpuCode{built.ptx_only, built.architecture}.str();
    };
    return join(transformed(settings.architectures, pair_of), ";");
}

void write_folders(XmlWriter& xml) {
    xml.open("PropertyGroup");
    xml.value("OutDir", R"($(MSBuildThisFileDirectory)build\$(Platform)\$(Configuration)\)");
    xml.value("IntDir", R"(build\$(Platform)\$(Configuration)\obj\$(MSBuildProjectName)\)");
    xml.close();
}

void write_nvcc_options(XmlWriter& xml, const Description& description) {
    const BuildSettings& settings = description.settings;
    std::string options;
    if (settings.msvc_takes_standard()) {
        xml.comment("nvcc does not follow LanguageStandard, so the standard is given again.");
        options += fmt::format("-std=c++{} ", settings.standard);
    }
    if (description.uses_thrust && settings.toolkit >= first_toolkit_with_conforming_thrust) {
        xml.comment("Thrust needs MSVC's conforming preprocessor.");
        options += "-Xcompiler=/Zc:preprocessor ";
    }
    if (!options.empty()) xml.value("AdditionalOptions", options + "%(AdditionalOptions)");
}

void write_common_settings(XmlWriter& xml, const Description& description) {
    const BuildSettings& settings = description.settings;
    xml.open("ItemDefinitionGroup");
    xml.open("ClCompile");
    xml.value("WarningLevel", "Level3");
    if (settings.msvc_takes_standard())
        xml.value("LanguageStandard",
                  settings.standard > 20 ? "stdcpplatest" : fmt::format("stdcpp{}", settings.standard));
    xml.close();
    xml.open("Link");
    xml.value("SubSystem", "Console");
    xml.value("GenerateDebugInformation", "true");
    xml.value("AdditionalDependencies", settings.runtime_library() + ".lib;%(AdditionalDependencies)");
    xml.close();
    xml.open("CudaCompile");
    xml.comment("Each pair gives machine code for that GPU generation, and PTX for newer ones.");
    xml.value("CodeGeneration", code_generation(settings));
    if (settings.toolkit >= Version{5, 5}) xml.value("CudaRuntime", settings.static_cuda_runtime ? "Static" : "Shared");
    if (settings.verbose_ptxas) xml.value("PtxAsOptionV", "true");
    write_nvcc_options(xml, description);
    xml.close();
    xml.close();
}

void write_configuration_settings(XmlWriter& xml, const BuildSettings& settings, bool debug) {
    const std::string define = debug ? "_DEBUG" : "NDEBUG";
    xml.open("ItemDefinitionGroup",
             {{"Condition", fmt::format("'$(Configuration)'=='{}'", debug ? "Debug" : "Release")}});
    xml.open("ClCompile");
    xml.value("Optimization", debug ? "Disabled" : "MaxSpeed");
    xml.value("PreprocessorDefinitions", define + ";%(PreprocessorDefinitions)");
    xml.value("RuntimeLibrary",
              fmt::format("MultiThreaded{}{}", debug ? "Debug" : "", settings.static_c_runtime ? "" : "DLL"));
    xml.close();
    xml.open("CudaCompile");
    xml.value("GPUDebugInfo", debug ? "true" : "false");
    if (!debug && settings.toolkit >= Version{5, 0}) xml.value("GenerateLineInfo", "true");
    if (!inherits_host_settings(settings)) {
        xml.comment("This toolkit does not take these from the C++ settings above. Keep them alike.");
        xml.value("Optimization", debug ? "Od" : "O2");
        xml.value("Defines", define + ";%(Defines)");
        xml.value("Runtime", fmt::format("{}{}", settings.static_c_runtime ? "MT" : "MD", debug ? "d" : ""));
    }
    xml.close();
    xml.close();
}

void write_platform_settings(XmlWriter& xml, std::string_view platform) {
    xml.open("ItemDefinitionGroup", {{"Condition", fmt::format("'$(Platform)'=='{}'", platform)}});
    xml.open("CudaCompile");
    xml.value("TargetMachinePlatform", platform == "x64" ? "64" : "32");
    xml.close();
    xml.close();
}

} // namespace

std::string write_sheet(const Description& description) {
    XmlWriter xml = start_msbuild_file("4.0");
    xml.comment("The settings that all projects here share.");
    xml.empty("ImportGroup", {{"Label", "PropertySheets"}});
    xml.empty("PropertyGroup", {{"Label", "UserMacros"}});
    write_folders(xml);
    write_common_settings(xml, description);
    for (const bool debug : {true, false})
        write_configuration_settings(xml, description.settings, debug);
    for (const std::string_view platform : platforms_of(description.settings))
        write_platform_settings(xml, platform);
    xml.empty("ItemGroup");
    return finish_msbuild_file(xml);
}

} // namespace cudagen::generator
