#include "formats/visual_studio/edit/msbuild_structure.h"

#include "formats/visual_studio/edit/project_file.h"
#include "formats/visual_studio/edit/solution_editor.h"
#include "formats/visual_studio/facts.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

/// The Project attribute of the import of NVIDIA's file with this extension; empty if there is none.
std::string cuda_import_in(const xml::Element& parent, std::string_view extension) {
    for (const xml::Element& child : parent.children) {
        std::string path =
            child.name == "ImportGroup" ? cuda_import_in(child, extension) : child.attribute_string("Project");
        const std::string normalized = paths::normalize(path);
        if (istarts_with(paths::filename(normalized), "CUDA ") && iends_with(normalized, extension)) return path;
    }
    return {};
}

void add_import(const xml::Element& root, const std::string& path, std::string_view label, std::string_view follows,
                EditContext& context) {
    const xml::Element* microsoft = last_import(root, follows);
    if (microsoft == nullptr) throw CannotEdit(fmt::format("{} does not import {}", root.span.file->path(), follows));
    const xml::Element* group = first_where(root.children, [&](const xml::Element& child) {
        return child.name == "ImportGroup" && child.attribute_string("Label") == label &&
               is_conditioned_on(child, nullptr) && child.span.begin > microsoft->span.begin;
    });
    NewElement& parent =
        group ? context.new_elements.place(*group)
              : context.new_elements.place(root, microsoft).child("ImportGroup", xml_attribute("Label", label));
    parent.child("Import", xml_attribute("Project", path));
}

std::string item_type_of(std::string_view path) {
    if (is_cuda_source(path)) return "CudaCompile";
    return is_compiled_file(path) ? "ClCompile" : "ClInclude";
}

struct ItemSearch {
    /// The item of the file itself.
    const xml::Element* own = nullptr;
    /// The last item of the wanted type, and its group.
    const xml::Element* sibling = nullptr;
    const xml::Element* group = nullptr;
};

ItemSearch search_items(const xml::Element& root, const std::string& include, std::string_view type) {
    ItemSearch found;
    for (const xml::Element& group : root.children)
        for (const xml::Element& item : group.children) {
            if (group.name != "ItemGroup") break;
            if (iequals(paths::normalize(item.attribute_string("Include")), paths::normalize(include)))
                found.own = &item;
            if (item.name != type || !is_conditioned_on(group, nullptr)) continue;
            found.sibling = &item;
            found.group = &group;
        }
    return found;
}

NewElement& new_item(const xml::Element& root, const ItemSearch& found, const std::string& include,
                     std::string_view type, EditContext& context) {
    const xml::Element* targets = last_import(root, "Microsoft.Cpp.targets");
    const xml::Element* before_targets = targets != nullptr && targets != root.children.data() ? targets - 1 : nullptr;
    NewElement& group = found.group != nullptr ? context.new_elements.place(*found.group, found.sibling)
                                               : context.new_elements.place(root, before_targets).child("ItemGroup");
    return group.child(type, xml_attribute("Include", include));
}

void add_filter_item(const Project& project, const std::string& include, const std::string& type,
                     EditContext& context) {
    const auto path = context.files.find_ignoring_case(project.path + ".filters");
    if (!path) return;
    const xml::Element* root = nullptr;
    try {
        root = &context.root_of(*path);
    } catch (const InputError&) {
        // The build does not read this file, so a broken one must not hold up the change.
        return;
    }
    const ItemSearch found = search_items(*root, include, type);
    if (found.own != nullptr) {
        rename_element(*found.own, type, context.draft);
        return;
    }
    std::string filter = type == "ClInclude" ? "Header Files" : "Source Files";
    if (found.sibling != nullptr && found.sibling->child("Filter") != nullptr)
        filter = text_of(found.sibling->child("Filter")->content);
    else if (search_items(*root, filter, "Filter").own == nullptr) filter.clear();
    NewElement& item = new_item(*root, found, include, type, context);
    if (!filter.empty()) item.child("Filter").text = filter;
}

void retype_item(const xml::Element& item, const std::string& type, const Intents& intents, EditContext& context) {
    if (item.attribute_string("Include").find_first_of("*;") != std::string::npos)
        throw CannotEdit("the file is listed together with others");
    rename_element(item, type, context.draft);
    for (const xml::Element& child : item.children) {
        const auto is_for = [&](const Intent* intent) { return is_conditioned_on(child, intent->configuration); };
        if (iequals(child.name, "ExcludedFromBuild") &&
            (is_conditioned_on(child, nullptr) || std::ranges::any_of(intents, is_for)))
            context.draft.remove_statement(child.span);
    }
}

void remove_conditioned(const xml::Element& parent, const Configuration& configuration, Draft& draft) {
    for (const xml::Element& child : parent.children) {
        const bool declares =
            child.name == "ProjectConfiguration" && iequals(child.attribute_string("Include"), configuration.name);
        if (declares || is_conditioned_on(child, &configuration)) draft.remove_statement(child.span);
        else remove_conditioned(child, configuration, draft);
    }
}

/// Renames the platform in the list of configurations and in every condition.
void rename_win32(const xml::Element& element, Draft& draft) {
    const auto rename_in = [&](const Span& span, std::string_view closing) {
        constexpr std::string_view win32 = "Win32";
        const std::string_view text = text_of(span);
        for (std::size_t at = ifind(text, win32); at != std::string_view::npos; at = ifind(text, win32, at + 1))
            if (text.substr(at + win32.size(), 1) == closing && (at == 0 || contains("|'", text.substr(at - 1, 1))))
                draft.replace(span.file->span_of(text.substr(at, win32.size())), "x64");
    };
    if (const xml::Attribute* condition = element.attribute("Condition");
        condition != nullptr && icontains(text_of(condition->value_span), "$(Platform"))
        rename_in(condition->value_span, "'");
    if (element.name == "ProjectConfiguration" && element.attribute("Include") != nullptr) {
        rename_in(element.attribute("Include")->value_span, "");
        if (const xml::Element* platform = element.child("Platform")) rename_in(trimmed(platform->content), "");
    }
    for (const xml::Element& child : element.children)
        rename_win32(child, draft);
}

} // namespace

void add_cuda_imports(const Intents& intents, EditContext& context) {
    const xml::Element& root = context.root_of(intents.front()->project->path);
    const std::string props = cuda_import_in(root, ".props");
    const std::string targets = cuda_import_in(root, ".targets");
    const std::string& present = props.empty() ? targets : props;
    const std::string stem = present.empty() ? R"($(VCTargetsPath)\BuildCustomizations\CUDA )" + intents.front()->value
                                             : present.substr(0, present.rfind('.'));
    if (props.empty()) add_import(root, stem + ".props", "ExtensionSettings", "Microsoft.Cpp.props", context);
    if (targets.empty()) add_import(root, stem + ".targets", "ExtensionTargets", "Microsoft.Cpp.targets", context);
}

void add_source_item(const std::string& path, const Intents& intents, EditContext& context) {
    const Intent& intent = *intents.front();
    const Project& project = *intent.project;
    const xml::Element& root = context.root_of(project.path);
    const std::string include = windows_path(path, paths::parent(project.path));
    const std::string type = intent.subject == Subject::compiler ? "CudaCompile" : item_type_of(path);
    ItemSearch found = search_items(root, include, type);
    if (const Source* listed = first_with(intent.target->sources, path, &Source::path))
        found.own = item_around(listed->origin.span, context);
    if (found.own != nullptr && type != "CudaCompile") return;

    if (found.own != nullptr) retype_item(*found.own, type, intents, context);
    else new_item(root, found, include, type, context);
    add_filter_item(project, include, type, context);
    if (type != "CudaCompile" || intent.subject == Subject::compiler) return;
    std::vector<const Configuration*> left_out;
    for (const Configuration& configuration : project.configurations)
        if (!has_item(intents, &configuration, &Intent::configuration)) left_out.push_back(&configuration);
    for (const Selection& selection : select_configurations(left_out, project)) {
        NewElement& item = found.own != nullptr ? context.new_elements.place(*found.own)
                                                : new_item(root, found, include, type, context);
        item.child("ExcludedFromBuild", condition_attribute(selection.condition)).text = "true";
    }
}

void correct_element(const Intent& intent, ParsedFiles& files, Draft& draft) {
    if (intent.subject != Subject::order) return correct_value(intent, files, draft);
    Span element = intent.at.statement;
    const xml::Element& root = files.parsed(*element.file, xml::parse);
    const auto* props = msbuild::facts_of(*intent.configuration)->find_import(msbuild::CudaImport::Part::props);
    const auto import = xml::elements_around(root, props->origin.statement);
    const auto around = xml::elements_around(root, element);
    // It gets a group of its own, so only the condition of its group can go along.
    const bool is_property = around.size() == 3 && around[1]->name == "PropertyGroup";
    const bool is_metadata = around.size() == 4 && around[1]->name == "ItemDefinitionGroup";
    const bool can_move = is_property || (is_metadata && around[2]->attribute("Condition") == nullptr);
    if (import.size() < 2 || !can_move)
        throw CannotEdit("the setting is in another file than the import, or under further conditions");
    const xml::Attribute* written = around[1]->attribute("Condition");
    const std::string condition = written != nullptr ? ' ' + std::string(text_of(written->span)) : "";
    if (is_property)
        draft.insert_before(import[1]->span, fmt::format("<PropertyGroup{}>\n    {}\n  </PropertyGroup>\n  ", condition,
                                                         text_of(element)));
    else
        draft.insert_after(
            import[1]->span,
            fmt::format("\n  <ItemDefinitionGroup{0}>\n    <{1}>\n      {2}\n    </{1}>\n  </ItemDefinitionGroup>",
                        condition, around[2]->name, text_of(element)));
    while (is_space(element.file->text()[element.begin - 1]))
        --element.begin;
    draft.replace(element, "");
}

void remove_configurations(const Intents& intents, EditContext& context) {
    const Project& project = *intents.front()->project;
    if (!has_item(project.configurations, 64, &Configuration::bits)) {
        rename_win32(context.root_of(project.path), context.draft);
        remap_to_x64(project, context);
        return;
    }
    std::map<const Configuration*, const Configuration*> kept_by_removed;
    for (const Configuration* configuration : configurations_of(intents)) {
        const Configuration* counterpart = first_where(project.configurations, [&](const Configuration& other) {
            return other.bits == 64 && &other != configuration &&
                   iequals(split(other.name, '|').front(), split(configuration->name, '|').front());
        });
        if (counterpart == nullptr) throw CannotEdit("the project has no x64 configuration to use instead");
        remove_conditioned(context.root_of(project.path), *configuration, context.draft);
        kept_by_removed[configuration] = counterpart;
    }
    unmap_configurations(kept_by_removed, context);
}

} // namespace cudagen::edit
