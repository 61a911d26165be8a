#include "formats/visual_studio/msbuild/evaluation/defaults.h"
#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"

namespace cudagen::msbuild {
namespace {

std::string_view extension_for(std::string_view configuration_type) {
    if (iequals(configuration_type, "DynamicLibrary")) return ".dll";
    return iequals(configuration_type, "StaticLibrary") ? ".lib" : ".exe";
}

void define_compiler_defaults(DefaultSetter& defaults) {
    const std::string_view debug_libraries = defaults["UseDebugLibraries"];
    const std::string_view mfc = defaults["UseOfMfc"];
    const bool debug = parse_boolean(debug_libraries) == true;
    const std::string runtime =
        std::string("MultiThreaded") + (debug ? "Debug" : "") + (iequals(mfc, "Static") ? "" : "DLL");
    // An unknown input stands in for the value, which keeps its cause.
    const auto unless_unknown = [&](std::string_view value) {
        return !is_known(debug_libraries) ? debug_libraries : !is_known(mfc) ? mfc : value;
    };
    defaults.define_if_empty("ClCompile", "RuntimeLibrary", unless_unknown(runtime));
    defaults.define_if_empty("ClCompile", "Optimization", unless_unknown(debug ? "Disabled" : "MaxSpeed"));
    defaults.define_if_empty("ClCompile", "BasicRuntimeChecks", debug ? "EnableFastChecks" : "Default");
    defaults.define_if_empty("ClCompile", "WarningLevel", "Level1");
    defaults.define_if_empty("ClCompile", "ObjectFileName", "$(IntDir)");

    std::string macros;
    if (iequals(defaults["ConfigurationType"], "DynamicLibrary")) macros += "_WINDLL;";
    if (iequals(defaults["CharacterSet"], "Unicode")) macros += "_UNICODE;UNICODE;";
    if (iequals(defaults["CharacterSet"], "MultiByte")) macros += "_MBCS;";
    if (iequals(mfc, "Dynamic")) macros += "_AFXDLL;";
    if (!macros.empty()) defaults.define("ClCompile", "PreprocessorDefinitions", macros + "%(PreprocessorDefinitions)");
}

} // namespace

void set_early_microsoft_properties(Evaluation& evaluation, const Span& import) {
    DefaultSetter defaults(evaluation, Origin::build_default_at(import));
    defaults.set_if_empty("ProjectName", "$(MSBuildProjectName)");
    defaults.set_if_empty("ProjectDir", "$(MSBuildProjectDirectory)/");
    defaults.set_if_empty("ProjectFileName", "$(MSBuildProjectFile)");
    defaults.set_if_empty("ProjectPath", "$(MSBuildProjectFullPath)");
    defaults.set_if_empty("SolutionDir", "$(ProjectDir)");
    defaults.set_if_empty("ConfigurationName", "$(Configuration)");
    defaults.set_if_empty("PlatformName", "$(Platform)");
    const bool is_32_bit = is_one_of_ignoring_case(defaults["Platform"], {"Win32", "x86", "ARM"});
    const std::string_view short_name = iequals(defaults["Platform"], "Win32") ? "x86" : "$(Platform)";
    defaults.set_if_empty("PlatformTarget", short_name);
    defaults.set_if_empty("PlatformShortName", short_name);
    defaults.set_if_empty("PlatformArchitecture", is_32_bit ? "32" : "64");
}

void set_microsoft_properties(Evaluation& evaluation, const Span& import) {
    DefaultSetter defaults(evaluation, Origin::build_default_at(import));
    const bool is_win32 = iequals(defaults["Platform"], "Win32");
    defaults.set_if_empty("IntDir", is_win32 ? R"($(Configuration)\)" : R"($(Platform)\$(Configuration)\)");
    defaults.set_if_empty("OutDir", is_win32 ? R"($(SolutionDir)$(Configuration)\)"
                                             : R"($(SolutionDir)$(Platform)\$(Configuration)\)");
    defaults.set_if_empty("TargetName", "$(ProjectName)");
    defaults.set_if_empty("TargetExt", extension_for(defaults["ConfigurationType"]));
    defaults.set_if_empty("IncludePath", microsoft_root);
    defaults.set_if_empty("LibraryPath", microsoft_root);
    defaults.set_if_empty("CoreLibraryDependencies", "kernel32.lib;user32.lib;gdi32.lib;winspool.lib;comdlg32.lib;"
                                                     "advapi32.lib;shell32.lib;ole32.lib;oleaut32.lib;uuid.lib;"
                                                     "odbc32.lib;odbccp32.lib");
    if (const std::string_view toolset = defaults["PlatformToolset"]; toolset.size() > 1 && is_digit(toolset[1]))
        defaults.set_if_empty("PlatformToolsetVersion", toolset.substr(1, toolset.find('_') - 1));
}

void set_late_microsoft_properties(Evaluation& evaluation, const Span& import) {
    DefaultSetter defaults(evaluation, Origin::build_default_at(import));
    defaults.end_with_slash("IntDir");
    defaults.end_with_slash("OutDir");
    defaults.set_if_empty("OutputPath", "$(OutDir)");
    defaults.set("TargetFileName", "$(TargetName)$(TargetExt)");
    defaults.set("TargetDir", "$([MSBuild]::NormalizeDirectory($(OutDir)))");
    defaults.set("TargetPath", "$(TargetDir)$(TargetFileName)");
}

void define_microsoft_defaults(Evaluation& evaluation, const Span& import) {
    DefaultSetter defaults(evaluation, Origin::build_default_at(import));
    define_compiler_defaults(defaults);
    if (!is_one_of_ignoring_case(defaults["UseOfMfc"], {"Static", "Dynamic"}))
        defaults.define("Link", "AdditionalDependencies", "$(CoreLibraryDependencies);%(AdditionalDependencies)");
}

} // namespace cudagen::msbuild
