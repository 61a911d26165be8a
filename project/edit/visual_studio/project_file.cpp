#include "project/edit/visual_studio/project_file.h"

#include "support/paths.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

std::string without_spaces(std::string text) {
    std::erase_if(text, is_space);
    return text;
}

} // namespace

std::string condition_for(const Configuration& configuration) {
    return fmt::format("'$(Configuration)|$(Platform)'=='{}'", escape_msbuild(configuration.name));
}

std::string condition_attribute(const Configuration* configuration) {
    return configuration == nullptr ? "" : xml_attribute("Condition", condition_for(*configuration));
}

bool is_conditioned_on(const xml::Element& element, const Configuration* configuration) {
    return iequals(without_spaces(element.attribute_string("Condition")),
                   configuration == nullptr ? "" : without_spaces(condition_for(*configuration)));
}

std::string escape_msbuild(std::string_view text) {
    std::string escaped;
    for (const char c : text)
        escaped += contains("%$@';?*", {&c, 1}) ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
    return escaped;
}

std::string windows_path(const std::string& path, std::string_view folder) {
    if (!path.starts_with('<')) return replace_all(escape_msbuild(paths::relative(path, folder)), "/", "\\");
    const std::size_t root_end = path.find('>');
    return fmt::format("$({}){}", path.substr(1, root_end - 1), replace_all(path.substr(root_end + 1), "/", "\\"));
}

const xml::Element* last_child(const xml::Element& parent, std::string_view name) {
    const xml::Element* last = nullptr;
    for (const xml::Element& child : parent.children)
        if (iequals(child.name, name)) last = &child;
    return last;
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

const xml::Element* element_before(const xml::Element& root, const xml::Element& element) {
    const auto index = static_cast<std::size_t>(&element - root.children.data());
    return index == 0 ? nullptr : &root.children[index - 1];
}

const xml::Element* item_around(const Span& span, EditContext& context) {
    if (!span) return nullptr;
    const auto around = xml::elements_around(context.documents.root_of(*span.file), span);
    for (std::size_t i = 1; i < around.size(); ++i)
        if (around[i - 1]->name == "ItemGroup") return around[i];
    return nullptr;
}

std::vector<const Configuration*> configurations_or_all(const Intents& intents) {
    std::vector<const Configuration*> named;
    for (const Configuration& configuration : intents.front()->project->configurations)
        if (std::ranges::find(intents, &configuration, &Intent::configuration) != intents.end())
            named.push_back(&configuration);
    if (named.size() == intents.front()->project->configurations.size()) return {nullptr};
    return named;
}

} // namespace cudagen::edit
