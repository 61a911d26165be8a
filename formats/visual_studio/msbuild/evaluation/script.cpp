#include "formats/visual_studio/msbuild/evaluation/script.h"

#include "support/collections.h"
#include "support/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::msbuild {
namespace {

[[noreturn]] void refuse_element(const xml::Element& element, const xml::Element& parent) {
    throw InputError(element.start_tag, fmt::format("<{}> cannot stand in <{}> (MSB4067)", element.name, parent.name));
}

/// `<Import Project="$(X)\a.props" Condition="'$(X)' != ''"/>` is a hook, and so is `<A Condition="…">$(X)</A>`:
/// the project is meant to build without X.
void declare_hook(const Span& value, const xml::Element& guard, NameSet& declared) {
    const xml::Attribute* condition = guard.attribute("Condition");
    const std::string_view text = text_of(value);
    if (condition == nullptr || !text.starts_with("$(")) return;
    const std::size_t close = text.find(')');
    const std::string_view test = text_of(condition->value_span);
    if (close != std::string_view::npos && contains(test, "!=") &&
        istarts_with(replace_all(test, " ", ""), fmt::format("'{}'!=''", text.substr(0, close + 1))))
        declared.insert(text.substr(2, close - 2));
}

void check_import(const xml::Element& import, NameSet& declared) {
    const xml::Attribute* project = import.attribute("Project");
    if (project == nullptr || project->value_span.begin == project->value_span.end)
        throw InputError(import.start_tag, "<Import> lacks its Project attribute (MSB4035)");
    declare_hook(project->value_span, import, declared);
}

/// Only the overrides of the toolset and the kind of project count as hooks. Any other property that follows the
/// environment may be the one way in which the project finds a library.
void declare_properties(const xml::Element& group, NameSet& declared) {
    for (const xml::Element& property : group.children) {
        declared.insert(property.name);
        if (!is_one_of_ignoring_case(property.name, {"PlatformToolset", "ConfigurationType"})) continue;
        declare_hook(property.content, property, declared);
        declare_hook(property.content, group, declared);
    }
}

void check_items(const xml::Element& group) {
    for (const xml::Element& item : group.children)
        if (!item.attribute("Include") && !item.attribute("Update") && !item.attribute("Remove"))
            throw InputError(item.start_tag, fmt::format("<{}> lacks its Include attribute (MSB4035)", item.name));
}

void check_children(const xml::Element& parent, NameSet& declared);

void check_choice(const xml::Element& choose, NameSet& declared) {
    for (const xml::Element& branch : choose.children) {
        if (!is_one_of(branch.name, {"When", "Otherwise"})) refuse_element(branch, choose);
        check_children(branch, declared);
    }
}

void check_children(const xml::Element& parent, NameSet& declared) {
    const bool at_top = parent.name == "Project";
    for (const xml::Element& child : parent.children) {
        if (child.name == "PropertyGroup") {
            declare_properties(child, declared);
        } else if (child.name == "ItemGroup") {
            check_items(child);
        } else if (child.name == "Choose") {
            check_choice(child, declared);
        } else if (at_top && child.name == "Import") {
            check_import(child, declared);
        } else if (at_top && child.name == "ImportGroup") {
            for (const xml::Element& import : child.children) {
                if (import.name != "Import") refuse_element(import, child);
                check_import(import, declared);
            }
        } else if (!at_top ||
                   !is_one_of(child.name, {"ItemDefinitionGroup", "Target", "UsingTask", "ProjectExtensions", "Sdk"})) {
            refuse_element(child, parent);
        }
    }
}

bool lists_only_configurations(const xml::Element& group) {
    return group.name == "ItemGroup" && !group.children.empty() &&
           std::ranges::all_of(group.children,
                               [](const xml::Element& item) { return item.name == "ProjectConfiguration"; });
}

} // namespace

Script::Script(const SourceFile& source) : file(source), root(xml::parse(source)) {
    if (root.name != "Project")
        throw InputError(root.start_tag, fmt::format("the root element is <{}>, not <Project> (MSB4068)", root.name));
    check_children(root, declared);
    configuration_items = first_where(root.children, lists_only_configurations);
    reads_configuration_items = icontains(source.text(), "@(ProjectConfiguration");
}

Text content_of(const xml::Element& element) {
    Text text = element.text();
    if (!text.empty() && trim(text.str()).empty()) return {"", element.origin()};
    return text;
}

} // namespace cudagen::msbuild
