#include "generator/description.h"
#include "generator/names.h"
#include "generator/visual_studio/files.h"
#include "generator/visual_studio/layout.h"
#include "generator/visual_studio/xml_writer.h"
#include "model/xml/escaping.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cudagen::generator {
namespace {

std::string_view configuration_type(TargetKind kind) {
    if (kind == TargetKind::executable) return "Application";
    return kind == TargetKind::static_library ? "StaticLibrary" : "DynamicLibrary";
}

std::map<SourceKind, std::vector<std::string>> sources_by_kind(const TargetDescription& target) {
    std::map<SourceKind, std::vector<std::string>> groups;
    for (const std::string& file : target.sources)
        groups[source_kind(file)].push_back(file);
    return groups;
}

/// The item type that builds a file, or only lists it.
std::string_view item_type(SourceKind kind) {
    switch (kind) {
    case SourceKind::cuda: return "CudaCompile";
    case SourceKind::host: return "ClCompile";
    case SourceKind::header: return "ClInclude";
    case SourceKind::other: break;
    }
    return "None";
}

/// Visual Studio 2019 stopped writing the attribute.
std::string tools_version_of(const Toolset& edition) {
    if (edition.year >= 2019) return {};
    return edition.year <= 2012 ? "4.0" : fmt::format("{}.0", edition.visual_studio);
}

void write_configurations(XmlWriter& xml, const BuildSettings& settings) {
    xml.open("ItemGroup", {{"Label", "ProjectConfigurations"}});
    for (const BuildVariant& variant : variants_of(settings)) {
        xml.open("ProjectConfiguration", {{"Include", variant.name()}});
        xml.value("Configuration", variant.configuration);
        xml.value("Platform", variant.platform);
        xml.close();
    }
    xml.close();
}

void write_globals(XmlWriter& xml, const Description& description, const TargetDescription& target) {
    const VisualStudioSetup& studio = description.settings.visual_studio;
    xml.open("PropertyGroup", {{"Label", "Globals"}});
    if (studio.edition->year >= 2017) xml.value("VCProjectVersion", fmt::format("{}.0", studio.edition->visual_studio));
    xml.value("ProjectGuid", project_guid(description, target));
    xml.value("Keyword", "Win32Proj");
    xml.value("RootNamespace", identifier_for(target.name));
    // From v142 on, 10.0 stands for the newest SDK. v141 needs an exact version, and would otherwise ask for 8.1.
    if (studio.toolset->year >= 2019) xml.value("WindowsTargetPlatformVersion", "10.0");
    else if (studio.toolset->year == 2017)
        xml.value("WindowsTargetPlatformVersion", "$([Microsoft.Build.Utilities.ToolLocationHelper]::"
                                                  "GetLatestSDKTargetPlatformVersion('Windows', '10.0'))");
    xml.close();
}

void import_from_visual_cpp(XmlWriter& xml, std::string_view file) {
    xml.empty("Import", {{"Project", fmt::format("$(VCTargetsPath)\\{}", file)}});
}

void write_configuration_properties(XmlWriter& xml, const BuildSettings& settings, const TargetDescription& target) {
    const VisualStudioSetup& studio = settings.visual_studio;
    for (const BuildVariant& variant : variants_of(settings)) {
        xml.open("PropertyGroup", {{"Condition", variant.condition()}, {"Label", "Configuration"}});
        xml.value("ConfigurationType", configuration_type(target.kind));
        xml.value("UseDebugLibraries", variant.is_debug() ? "true" : "false");
        xml.value("PlatformToolset", studio.toolset->name);
        if (!studio.tools_version.empty()) xml.value("VCToolsVersion", studio.tools_version);
        xml.value("CharacterSet", "Unicode");
        xml.close();
    }
}

void import_cuda(XmlWriter& xml, const BuildSettings& settings, std::string_view label, std::string_view extension) {
    xml.open("ImportGroup", {{"Label", label}});
    import_from_visual_cpp(xml, fmt::format("BuildCustomizations\\CUDA {}.{}", settings.toolkit.str(), extension));
    xml.close();
}

void import_property_sheets(XmlWriter& xml, const Description& description, const TargetDescription& target) {
    constexpr std::string_view user_sheet = "$(UserRootDir)\\Microsoft.Cpp.$(Platform).user.props";
    for (const BuildVariant& variant : variants_of(description.settings)) {
        xml.open("ImportGroup", {{"Label", "PropertySheets"}, {"Condition", variant.condition()}});
        xml.empty("Import", {{"Project", user_sheet},
                             {"Condition", fmt::format("exists('{}')", user_sheet)},
                             {"Label", "LocalAppDataPlatform"}});
        xml.empty("Import", {{"Project", path_in_project(target, sheet_path(description))}});
        xml.close();
    }
    xml.empty("PropertyGroup", {{"Label", "UserMacros"}});
}

/// Both build systems give the result the same name.
void write_output_name(XmlWriter& xml, const TargetDescription& target) {
    const std::string output_name = cmake_target_name(target.name);
    if (output_name == target.name) return;
    xml.open("PropertyGroup");
    xml.value("TargetName", output_name);
    xml.close();
}

void write_list(XmlWriter& xml, std::string_view name, const std::vector<std::string>& values) {
    if (!values.empty()) xml.value(name, fmt::format("{};%({})", join(values, ";"), name));
}

std::vector<std::string> link_inputs(const Description& description, const TargetDescription& target) {
    if (target.kind == TargetKind::static_library) return {};
    auto inputs = transformed(target.libraries, [](const std::string& library) { return library + ".lib"; });
    const bool has_relocatable_code =
        target.relocatable || std::ranges::any_of(target.links, [&](const std::string& name) {
            return description.target(name).relocatable && description.target(name).kind == TargetKind::static_library;
        });
    if (has_relocatable_code) inputs.emplace_back("cudadevrt.lib");
    return inputs;
}

void write_item_definitions(XmlWriter& xml, const Description& description, const TargetDescription& target) {
    std::vector<std::string> includes;
    if (!target.include_folder.empty()) includes.push_back(path_in_project(target, target.include_folder));
    for (const std::string& name : target.links)
        if (const std::string& folder = description.target(name).include_folder; !folder.empty())
            add_unique(includes, path_in_project(target, folder));
    const std::vector<std::string> defines = transformed(target.defines, escape_msbuild);

    xml.open("ItemDefinitionGroup");
    xml.open("ClCompile");
    write_list(xml, "AdditionalIncludeDirectories", includes);
    write_list(xml, "PreprocessorDefinitions", defines);
    xml.close_or_drop();
    xml.open("Link");
    write_list(xml, "AdditionalDependencies", link_inputs(description, target));
    xml.close_or_drop();
    xml.open("CudaCompile");
    if (target.relocatable) xml.value("GenerateRelocatableDeviceCode", "true");
    if (!inherits_host_settings(description.settings)) {
        write_list(xml, "Include", includes);
        write_list(xml, "Defines", defines);
    }
    xml.close_or_drop();
    xml.close_or_drop();
}

void write_items(XmlWriter& xml, const TargetDescription& target) {
    for (const auto& [kind, files] : sources_by_kind(target)) {
        xml.open("ItemGroup");
        for (const std::string& file : files)
            xml.empty(item_type(kind), {{"Include", path_in_project(target, file)}});
        xml.close();
    }
}

void write_references(XmlWriter& xml, const Description& description, const TargetDescription& target) {
    if (target.links.empty()) return;
    xml.open("ItemGroup");
    for (const std::string& name : target.links) {
        const TargetDescription& library = description.target(name);
        xml.open("ProjectReference", {{"Include", path_in_project(target, project_path(library))}});
        xml.value("Project", to_lower(project_guid(description, library)));
        xml.close();
    }
    xml.close();
}

/// The identifiers are those of Visual Studio's own templates.
void declare_filter(XmlWriter& xml, std::string_view name, std::string_view identifier, std::string_view extensions) {
    xml.open("Filter", {{"Include", name}});
    xml.value("UniqueIdentifier", identifier);
    xml.value("Extensions", extensions);
    xml.close();
}

} // namespace

std::string write_vcxproj(const Description& description, const TargetDescription& target) {
    const BuildSettings& settings = description.settings;
    XmlWriter xml = start_msbuild_file(tools_version_of(*settings.visual_studio.edition), "Build");
    // In the order that Visual Studio keeps the sections in.
    write_configurations(xml, settings);
    write_globals(xml, description, target);
    import_from_visual_cpp(xml, "Microsoft.Cpp.Default.props");
    write_configuration_properties(xml, settings, target);
    import_from_visual_cpp(xml, "Microsoft.Cpp.props");
    import_cuda(xml, settings, "ExtensionSettings", "props");
    import_property_sheets(xml, description, target);
    write_output_name(xml, target);
    write_item_definitions(xml, description, target);
    write_items(xml, target);
    write_references(xml, description, target);
    import_from_visual_cpp(xml, "Microsoft.Cpp.targets");
    import_cuda(xml, settings, "ExtensionTargets", "targets");
    return finish_msbuild_file(xml);
}

std::string write_filters(const TargetDescription& target) {
    XmlWriter xml = start_msbuild_file("4.0");
    xml.open("ItemGroup");
    declare_filter(xml, "Source Files", "{4FC737F1-C7A5-4376-A066-2A32D752A2FF}", "cpp;c;cc;cxx;cu");
    declare_filter(xml, "Header Files", "{93995380-89BD-4b04-88EB-625FBE52EBFB}", "h;hh;hpp;hxx;inl;cuh");
    xml.close();
    for (const auto& [kind, files] : sources_by_kind(target)) {
        xml.open("ItemGroup");
        for (const std::string& file : files) {
            xml.open(item_type(kind), {{"Include", path_in_project(target, file)}});
            if (kind != SourceKind::other)
                xml.value("Filter", kind == SourceKind::header ? "Header Files" : "Source Files");
            xml.close();
        }
        xml.close();
    }
    return finish_msbuild_file(xml);
}

} // namespace cudagen::generator
