#include "formats/visual_studio/edit/editors.h"
#include "formats/visual_studio/edit/project_file.h"
#include "formats/visual_studio/edit/solution_editor.h"
#include "model/edit/rewrite.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

struct ToolSetting {
    /// Empty for the CUDA rule, whose name differs between rule files.
    std::string_view tool;
    std::string_view attribute;
    /// Between the entries of a list; empty for a single value.
    std::string_view separator;

    bool operator==(const ToolSetting&) const = default;
};

std::optional<ToolSetting> tool_setting(const Intent& intent) {
    switch (intent.subject) {
    case Subject::libraries: return ToolSetting{"VCLinkerTool", "AdditionalDependencies", " "};
    case Subject::library_folders: return ToolSetting{"VCLinkerTool", "AdditionalLibraryDirectories", ";"};
    case Subject::linker_bits: return ToolSetting{"VCLinkerTool", "TargetMachine", ""};
    case Subject::include_folders: return ToolSetting{"VCCLCompilerTool", "AdditionalIncludeDirectories", ";"};
    case Subject::cuda_c_runtime: return ToolSetting{"", "Runtime", ""};
    case Subject::cuda_bits: return ToolSetting{"", "TargetMachinePlatform", ""};
    default: return std::nullopt;
    }
}

std::string vcproj_value(const Intent& intent) {
    switch (intent.subject) {
    case Subject::libraries: return intent.value + ".lib";
    case Subject::library_folders:
    case Subject::include_folders: return windows_path(intent.value, intent.target->folder);
    case Subject::linker_bits: return intent.value == "64" ? "17" : "1";
    case Subject::cuda_bits:
        // Rule files of SDK 2.x have `Platform` instead, which counts from 1.
        if (intent.at.is_written() && ParsedFiles().statement_at(intent.at, *intent.project).name == "Platform")
            return intent.value == "64" ? "2" : "1";
        return intent.value == "64" ? "1" : "0";
    case Subject::cuda_c_runtime:
        return std::to_string(static_cast<int>(parse_c_runtime(intent.value).value_or(CRuntime::mt)) -
                              static_cast<int>(CRuntime::mt));
    default: return intent.value;
    }
}

std::string vcproj_spelling(const Intent& intent) { return escape_xml(vcproj_value(intent)); }

const xml::Element* find_tool(const xml::Element& parent, std::string_view tool) {
    for (const xml::Element& child : parent.children) {
        const std::string name = child.attribute_string("Name");
        const bool compiles_cuda = icontains(name, "cuda") ? !icontains(name, "link") : icontains(name, "Driver API");
        if (child.name == "Tool" && (tool.empty() ? compiles_cuda : iequals(name, tool))) return &child;
    }
    return nullptr;
}

const xml::Element* find_tool_below(const xml::Element& parent, std::string_view tool) {
    const xml::Element* found = find_tool(parent, tool);
    for (const xml::Element& child : parent.children)
        if (found == nullptr) found = find_tool_below(child, tool);
    return found;
}

const xml::Element& configuration_element(const xml::Element& root, const Configuration& configuration) {
    for (const xml::Element& element : root.children_of("Configurations"))
        if (iequals(element.attribute_string("Name"), configuration.name)) return element;
    throw CannotEdit(fmt::format("the project does not declare {}", configuration.name));
}

void write_tool_setting(const ToolSetting& setting, const Intents& intents, EditContext& context) {
    std::vector<std::string> values;
    for (const Intent* intent : intents) {
        if (intent->action == Action::remove || intent->action == Action::replace)
            throw CannotEdit(why_entry_stays(*intent, "projects"));
        if (setting.separator.empty()) values.clear();
        add_unique(values, vcproj_value(*intent));
    }
    const std::string value = join(values, setting.separator);
    const xml::Element& root = context.root_of(intents.front()->project->path);
    const xml::Element& configuration = configuration_element(root, *intents.front()->configuration);
    const xml::Element* tool = find_tool(configuration, setting.tool);
    if (tool == nullptr) {
        const xml::Element* elsewhere = find_tool_below(root, setting.tool);
        std::string name(setting.tool.empty() ? "Cudart Build Rule" : setting.tool);
        if (elsewhere != nullptr) name = elsewhere->attribute_string("Name");
        context.new_elements.place(configuration)
            .child("Tool", xml_attribute("Name", name) + xml_attribute(setting.attribute, value));
        return;
    }
    const xml::Attribute* present = tool->attribute(setting.attribute);
    if (present == nullptr || setting.separator.empty() || trim(present->string()).empty())
        set_attribute(*tool, setting.attribute, value, context.draft);
    else if (present->string().ends_with(setting.separator))
        context.draft.insert_after(present->value_span, escape_xml(value));
    else context.draft.insert_after(present->value_span, std::string(setting.separator) + escape_xml(value));
}

/// There is a slot for each architecture, and 0 switches one off.
void remove_vcproj_entry(const Origin& entry, const Statement& statement, Draft& draft) {
    if (parse_int(text_of(entry.span))) draft.replace(entry.span, "0");
    else draft.remove_entry(entry.span, statement);
}

bool has_vcproj_editor(const Intent& intent) {
    ParsedFiles files;
    return tool_setting(intent) || (intent.subject == Subject::configuration && intent.action == Action::set) ||
           rewrite_for(intent, files);
}

void edit_vcproj(const Intents& intents, EditContext& context) {
    const auto setting_of = [](const Intent& intent) {
        const auto setting = tool_setting(intent);
        if (!setting) throw CannotEdit("in a .vcproj, only the C runtime, the bitness and linking are repaired");
        return std::pair(intent.configuration, *setting);
    };
    for (const auto& [key, group] :
         grouped(rewrite_unshared(without_remappings(intents, context), context), setting_of))
        write_tool_setting(key.second, group, context);
}

} // namespace

constinit const Editor vcproj_editor{.edit = edit_vcproj,
                                     .can_edit = has_vcproj_editor,
                                     .outline = outline_xml,
                                     .spell = vcproj_spelling,
                                     .remove_entry = remove_vcproj_entry,
                                     .has_statement_for_each_setting = true,
                                     .visual_studio_year = 2008};

} // namespace cudagen::edit
