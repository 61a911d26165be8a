#include "formats/visual_studio/vcproj/tools.h"

#include "formats/visual_studio/msbuild/evaluation/expander.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <array>

namespace cudagen::vcproj {
namespace {

using msbuild::Value;

enum class Form {
    text,
    /// Separated by `;` or `,`, and inherited.
    list,
    /// Separated by spaces, and inherited.
    words,
    /// A command line, and inherited.
    options,
    /// A number that picks one of `choices`.
    choice,
};

struct Translation {
    /// Empty for a property.
    std::string_view type;
    std::string_view attribute;
    std::string_view name;
    Form form = Form::text;
    /// Separated by commas, from 0 on.
    std::string_view choices;
};

constexpr std::string_view machines = "NotSet,MachineX86,,,,,,,,,,,,,,,,MachineX64";

constexpr auto translations = std::to_array<Translation>({
    {"", "ConfigurationType", "ConfigurationType", Form::choice,
     "Makefile,Application,DynamicLibrary,,StaticLibrary,,,,,,Utility"},
    {"", "UseOfMFC", "UseOfMfc", Form::choice, "false,Static,Dynamic"},
    {"", "CharacterSet", "CharacterSet", Form::choice, "NotSet,Unicode,MultiByte"},
    {"", "IntermediateDirectory", "IntDir"},
    {"", "OutputDirectory", "OutDir"},
    {"ClCompile", "AdditionalIncludeDirectories", "AdditionalIncludeDirectories", Form::list},
    {"ClCompile", "PreprocessorDefinitions", "PreprocessorDefinitions", Form::list},
    {"ClCompile", "UndefinePreprocessorDefinitions", "UndefinePreprocessorDefinitions", Form::list},
    {"ClCompile", "ForcedIncludeFiles", "ForcedIncludeFiles", Form::list},
    {"ClCompile", "AdditionalOptions", "AdditionalOptions", Form::options},
    {"ClCompile", "ObjectFile", "ObjectFileName"},
    {"ClCompile", "OpenMP", "OpenMPSupport"},
    {"ClCompile", "RuntimeTypeInfo", "RuntimeTypeInfo"},
    {"ClCompile", "FloatingPointModel", "FloatingPointModel", Form::choice, "Precise,Strict,Fast"},
    {"ClCompile", "WarningLevel", "WarningLevel", Form::choice, "TurnOffAllWarnings,Level1,Level2,Level3,Level4"},
    {"ClCompile", "Optimization", "Optimization", Form::choice, "Disabled,MinSpace,MaxSpeed,Full,Custom"},
    {"ClCompile", "RuntimeLibrary", "RuntimeLibrary", Form::choice,
     "MultiThreaded,MultiThreadedDebug,MultiThreadedDLL,MultiThreadedDebugDLL"},
    {"Link", "AdditionalDependencies", "AdditionalDependencies", Form::words},
    {"Link", "AdditionalLibraryDirectories", "AdditionalLibraryDirectories", Form::list},
    {"Link", "IgnoreDefaultLibraryNames", "IgnoreSpecificDefaultLibraries", Form::list},
    {"Link", "IgnoreAllDefaultLibraries", "IgnoreAllDefaultLibraries"},
    {"Link", "AdditionalOptions", "AdditionalOptions", Form::options},
    {"Link", "LinkLibraryDependencies", "LinkLibraryDependencies"},
    {"Link", "ImportLibrary", "ImportLibrary"},
    {"Link", "ModuleDefinitionFile", "ModuleDefinitionFile"},
    {"Link", "SubSystem", "SubSystem", Form::choice, "NotSet,Console,Windows"},
    {"Link", "TargetMachine", "TargetMachine", Form::choice, machines},
    {"Lib", "AdditionalDependencies", "AdditionalDependencies", Form::words},
    {"Lib", "AdditionalLibraryDirectories", "AdditionalLibraryDirectories", Form::list},
    {"Lib", "OutputFile", "OutputFile"},
    {"CustomBuild", "CommandLine", "Command"},
    {"CustomBuild", "Outputs", "Outputs"},
    {"PreBuildEvent", "CommandLine", "Command"},
    {"PreLinkEvent", "CommandLine", "Command"},
    {"PostBuildEvent", "CommandLine", "Command"},
    {"CudaCompile", "Include", "Include", Form::list},
    {"CudaCompile", "Defines", "Defines", Form::list},
    {"CudaCompile", "ExtraCppOptions", "AdditionalCompilerOptions"},
    {"CudaCompile", "AdditionalOptions", "AdditionalOptions", Form::options},
    {"CudaCompile", "Runtime", "Runtime", Form::choice, "MT,MTd,MD,MDd,ML,MLd"},
    {"CudaCompile", "Optimization", "Optimization", Form::choice, "Od,O1,O2,O3"},
    {"CudaCompile", "RuntimeChecks", "RuntimeChecks", Form::choice, "Default,RTCs,RTCu,RTC1"},
    {"CudaCompile", "Warning", "Warning", Form::choice, "W0,W1,W2,W3,W4"},
    {"CudaCompile", "TargetMachinePlatform", "TargetMachinePlatform", Form::choice, "32,64"},
    {"CudaCompile", "Platform", "TargetMachinePlatform", Form::choice, ",32,64"},
});

/// Whether a CUDA setting keeps its name and value.
bool is_unchanged_cuda_setting(std::string_view name) {
    // Arch and ExtraNvccOptions wait for finish_cuda_settings().
    return is_one_of(name, {"Arch", "Arch1", "Arch2", "Arch3", "ExtraNvccOptions"}) ||
           is_one_of(name,
                     {"CompileOut", "GPUDebugInfo", "HostDebugInfo", "FastMath", "Emulation", "Keep", "PtxAsOptionV",
                      "MaxRegCount", "GenerateLineInfo", "TypeInfo", "GenerateRelocatableDeviceCode"});
}

Text chosen(const Text& number, std::string_view choices) {
    const auto names = split(choices, ',');
    const auto index = static_cast<std::size_t>(parse_int(trim(number.str())).value_or(-1));
    if (index >= names.size()) return Text::unknown("a number that is not known here", number.origin());
    return {names[index], number.origin()};
}

Text in_form(const Text& written, const Translation& translation) {
    if (translation.form == Form::choice) return chosen(written, translation.choices);
    if (translation.form != Form::list && translation.form != Form::words) return written;
    Text list;
    if (translation.form == Form::list) {
        for (const Text& part : written.split(','))
            (list += part).append(";", part.origin());
        return list;
    }
    for (const Entry& word : List::from_command_line(written).entries)
        list.append(word.text, word.origin).append(";", word.origin);
    return list;
}

Text expanded(const Text& written, msbuild::Evaluation& evaluation) {
    return msbuild::expand_properties(written, {evaluation, evaluation.file});
}

void apply_setting(std::string_view attribute, const Value& written, std::string_view type, const CudaRule* rule,
                   msbuild::Evaluation& evaluation, msbuild::Table& metadata) {
    for (const Translation& translation : translations) {
        if (translation.type != type || !iequals(translation.attribute, attribute)) continue;
        Value value{in_form(expanded(written.text, evaluation), translation), written.set_by};
        Value& slot = metadata[translation.name];
        const bool inherits = translation.form != Form::text && translation.form != Form::choice;
        if (inherits && !icontains(written.text.str(), "$(NoInherit)"))
            value.text.append(translation.form == Form::options ? " " : ";", written.set_by) += slot.text;
        slot = std::move(value);
    }
    if (rule == nullptr) return;
    if (is_unchanged_cuda_setting(attribute))
        metadata[attribute] = {expanded(written.text, evaluation), written.set_by};
    if (attribute != "NvccCompilation") return;
    const std::string* output = value_at(rule->outputs, written.text.str());
    metadata["NvccCompilation"] = {{output ? *output : "compile", written.set_by}, written.set_by};
}

} // namespace

std::string_view item_type_of(std::string_view tool_name) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 7> types{{
        {"VCCLCompilerTool", "ClCompile"},
        {"VCLinkerTool", "Link"},
        {"VCLibrarianTool", "Lib"},
        {"VCCustomBuildTool", "CustomBuild"},
        {"VCPreBuildEventTool", "PreBuildEvent"},
        {"VCPreLinkEventTool", "PreLinkEvent"},
        {"VCPostBuildEventTool", "PostBuildEvent"},
    }};
    for (const auto& [name, type] : types)
        if (iequals(name, tool_name)) return type;
    return {};
}

void apply_tool(const xml::Element& tool, std::string_view type, const CudaRule* rule, msbuild::Evaluation& evaluation,
                msbuild::Table& metadata) {
    for (const xml::Attribute& attribute : tool.attributes)
        apply_setting(attribute.name, {attribute.value(), attribute.origin()}, type, rule, evaluation, metadata);
    if (type.ends_with("Event") && iequals(tool.attribute_string("ExcludedFromBuild"), "true"))
        metadata.erase("Command");
}

void apply_general_settings(const xml::Element& element, msbuild::Evaluation& evaluation) {
    for (const xml::Attribute& attribute : element.attributes) {
        msbuild::Table properties;
        apply_setting(attribute.name, {attribute.value(), attribute.origin()}, {}, nullptr, evaluation, properties);
        for (auto& [name, value] : properties)
            evaluation.properties.set(name, std::move(value));
    }
}

void apply_rule_defaults(const CudaRule& rule, msbuild::Evaluation& evaluation, msbuild::Table& metadata) {
    const Origin origin = Origin::toolkit_default_at(rule.brought_in_by);
    const auto set = [&](std::string_view name, const Text& text) { metadata[name] = {text, origin}; };
    set("UseHostInclude", {"false", origin});
    set("UseHostDefines", {"false", origin});
    set("Runtime", Text::unknown("the CUDA build rule", origin));
    set("CompileOut", expanded({"$(IntDir)/$(InputFileName).obj", origin}, evaluation));
    for (const auto& [attribute, value] : rule.defaults)
        apply_setting(attribute, {{value, origin}, origin}, "CudaCompile", &rule, evaluation, metadata);
}

void finish_cuda_settings(const CudaRule& rule, msbuild::Table& metadata) {
    const Origin of_rule = Origin::toolkit_default_at(rule.brought_in_by);
    Value pairs{{}, of_rule};
    bool has_slot = false;
    for (const std::string_view slot : {"Arch", "Arch1", "Arch2", "Arch3"}) {
        const Value* value = value_at(metadata, slot);
        if (value == nullptr) continue;
        has_slot = true;
        if (value->set_by.is_written()) pairs.set_by = value->set_by;
        const int number = parse_int(trim(value->text.str())).value_or(-1);
        if (number < 0) pairs.text += Text::unknown("the CUDA build rule", value->set_by);
        else if (number > 0)
            pairs.text.append(fmt::format("compute_{},sm_{}", number == 21 ? 20 : number, number), value->set_by);
        pairs.text.append(";", of_rule);
    }
    if (!has_slot) pairs.text = Text::unknown("the CUDA build rule", of_rule);
    metadata["CodeGeneration"] = std::move(pairs);

    const auto extra = metadata.find("ExtraNvccOptions");
    if (extra == metadata.end()) return;
    Value options = extra->second;
    options.text.append(" ", of_rule) += metadata["AdditionalOptions"].text;
    metadata["AdditionalOptions"] = std::move(options);
}

} // namespace cudagen::vcproj
