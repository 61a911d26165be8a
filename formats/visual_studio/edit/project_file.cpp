#include "formats/visual_studio/edit/project_file.h"

#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

std::string without_spaces(std::string text) {
    std::erase_if(text, is_space);
    return text;
}

void add_statements(const xml::Element& element, bool is_property, std::vector<Statement>& statements) {
    Statement own{.span = element.span,
                  .name = std::string(element.name),
                  .is_conditional = element.attribute("Condition") != nullptr};
    const auto role = is_property ? Statement::Value::Role::assigned : Statement::Value::Role::plain;
    if (element.children.empty())
        for (const Span& run : element.text_runs())
            own.values.push_back({run, false, role});
    if (is_property) {
        own.kind = Statement::Kind::sets;
        own.variable = element.name;
        own.is_built_in = iequals(element.name, "PlatformToolset");
    }
    // An import has its path and its condition for values.
    if (element.name == "Import")
        for (const xml::Attribute& attribute : element.attributes)
            own.values.push_back({attribute.value_span, true});
    statements.push_back(own);
    for (const xml::Attribute& attribute : element.attributes) {
        Statement& statement = statements.emplace_back(Statement{
            .span = attribute.span, .name = std::string(attribute.name), .is_conditional = own.is_conditional});
        // A .vcproj puts spaces between its libraries.
        const bool is_words = attribute.name == "AdditionalDependencies";
        for (const std::string_view part : split_words(text_of(attribute.value_span), is_words ? " \t\r\n" : ""))
            statement.values.push_back({attribute.span.file->span_of(part), true});
    }
    for (const xml::Element& child : element.children)
        add_statements(child, element.name == "PropertyGroup", statements);
}

} // namespace

std::vector<Statement> outline_xml(const SourceFile& file) {
    std::vector<Statement> statements;
    add_statements(xml::parse(file), false, statements);
    return statements;
}

std::string condition_for(const Configuration& configuration) {
    return fmt::format("'$(Configuration)|$(Platform)'=='{}'", escape_msbuild(configuration.name));
}

std::string condition_attribute(const std::string& condition) {
    return condition.empty() ? "" : xml_attribute("Condition", condition);
}

bool has_condition(const xml::Element& element, const std::string& condition) {
    return iequals(without_spaces(element.attribute_string("Condition")), without_spaces(condition));
}

bool is_conditioned_on(const xml::Element& element, const Configuration* configuration) {
    return has_condition(element, configuration == nullptr ? "" : condition_for(*configuration));
}

std::string windows_path(const std::string& path, std::string_view folder) {
    if (!path.starts_with('<')) return replace_all(escape_msbuild(paths::relative(path, folder)), "/", "\\");
    const std::size_t root_end = path.find('>');
    return fmt::format("$({}){}", path.substr(1, root_end - 1), replace_all(path.substr(root_end + 1), "/", "\\"));
}

const xml::Element* last_import(const xml::Element& root, std::string_view ending) {
    const auto imports = [&](const xml::Element& element) {
        return element.name == "Import" && iends_with(trim(element.attribute_string("Project")), ending);
    };
    const xml::Element* last = nullptr;
    for (const xml::Element& child : root.children)
        if (imports(child) || std::ranges::any_of(child.children, imports)) last = &child;
    return last;
}

const xml::Element* item_around(const Span& span, EditContext& context) {
    if (!span) return nullptr;
    const auto around = context.elements_around(span);
    for (std::size_t i = 1; i < around.size(); ++i)
        if (around[i - 1]->name == "ItemGroup") return around[i];
    return nullptr;
}

std::vector<Selection> select_configurations(const std::vector<const Configuration*>& chosen, const Project& project) {
    if (chosen.size() == project.configurations.size()) return {{"", chosen}};
    const auto platform_of = [](const Configuration& configuration) { return split(configuration.name, '|').back(); };
    std::vector<Selection> selections;
    for (const Configuration* configuration : chosen) {
        const auto is_alike = [&](const Configuration& other) {
            return iequals(platform_of(other), platform_of(*configuration));
        };
        const auto alike = filtered(chosen, [&](const Configuration* other) { return is_alike(*other); });
        if (alike.size() == 1 || std::ssize(alike) < std::ranges::count_if(project.configurations, is_alike))
            selections.push_back({condition_for(*configuration), {configuration}});
        else if (configuration == alike.front())
            selections.push_back(
                {fmt::format("'$(Platform)'=='{}'", escape_msbuild(platform_of(*configuration))), alike});
    }
    return selections;
}

std::vector<const Configuration*> configurations_of(const Intents& intents) {
    std::vector<const Configuration*> named;
    for (const Configuration& configuration : intents.front()->project->configurations)
        if (has_item(intents, &configuration, &Intent::configuration)) named.push_back(&configuration);
    return named;
}

} // namespace cudagen::edit
