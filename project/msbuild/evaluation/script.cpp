#include "project/msbuild/evaluation/script.h"

#include "support/error.h"

#include <fmt/core.h>

namespace cudagen::msbuild {
namespace {

[[noreturn]] void refuse_element(const xml::Element& element, const xml::Element& parent) {
    throw InputError(element.start_tag, fmt::format("<{}> cannot stand in <{}> (MSB4067)", element.name, parent.name));
}

/// `<Import Project="$(X)\a.props" Condition="'$(X)' != ''"/>` is a hook: the project builds without X.
void check_import(const xml::Element& import, NameSet& declared) {
    const xml::Attribute* project = import.attribute("Project");
    if (project == nullptr || project->value_span.begin == project->value_span.end)
        throw InputError(import.start_tag, "<Import> lacks its Project attribute (MSB4035)");
    const xml::Attribute* condition = import.attribute("Condition");
    const std::string_view path = text_of(project->value_span);
    const std::size_t close = path.find(')');
    if (condition == nullptr || !path.starts_with("$(") || close == std::string_view::npos) return;
    const std::string_view test = text_of(condition->value_span);
    if (contains(test, "!=") &&
        istarts_with(replace_all(test, " ", ""), fmt::format("'{}'!=''", path.substr(0, close + 1))))
        declared.insert(path.substr(2, close - 2));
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
            for (const xml::Element& property : child.children)
                declared.insert(property.name);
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

} // namespace

Script::Script(const SourceFile& source) : file(source), root(xml::parse(source)) {
    if (root.name != "Project")
        throw InputError(root.start_tag, fmt::format("the root element is <{}>, not <Project> (MSB4068)", root.name));
    check_children(root, declared);
}

Text content_of(const xml::Element& element) {
    Text text = element.text();
    if (!text.empty() && trim(text.str()).empty()) return {"", element.origin()};
    return text;
}

} // namespace cudagen::msbuild
