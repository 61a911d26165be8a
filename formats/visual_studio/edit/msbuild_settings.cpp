#include "formats/visual_studio/edit/msbuild_settings.h"

#include "formats/visual_studio/edit/project_file.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

/// The part of a project in which a group for some setting takes effect.
struct Region {
    std::string_view group_name;
    /// A group must end after this offset and start before that one.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
};

Region region_for(const xml::Element& root, const MsbuildSetting& setting, const Intents& intents) {
    Region region{"ItemDefinitionGroup", 0, root.span.end};
    const xml::Element* after = last_import(root, ".props");
    if (setting.item.empty()) {
        // The toolset has to be chosen between Microsoft's two imports.
        region.group_name = "PropertyGroup";
        after = last_import(root, "Microsoft.Cpp.Default.props");
        if (const xml::Element* before = last_import(root, "Microsoft.Cpp.props")) region.to = before->span.begin;
    }
    if (after != nullptr) region.from = after->span.end;
    for (const Intent* intent : intents)
        if (intent->at.is_written() && intent->at.span.file == root.span.file && intent->at.span.begin < region.to)
            for (const xml::Element& group : root.children)
                if (group.name == region.group_name && group.span.contains(intent->at.span))
                    region.from = std::max(region.from, group.span.begin);
    return region;
}

const xml::Element* last_group(const xml::Element& root, const Region& region, const std::string& condition) {
    const xml::Element* last = nullptr;
    for (const xml::Element& group : root.children)
        if (group.name == region.group_name && group.span.end > region.from && group.span.begin < region.to &&
            has_condition(group, condition))
            last = &group;
    return last;
}

/// After the last group of its kind in the region, or else at the region's start.
const xml::Element* place_for_new_group(const xml::Element& root, const Region& region) {
    const xml::Element* sibling = nullptr;
    for (const xml::Element& child : root.children)
        if (child.span.begin < region.to && (child.span.end <= region.from || child.name == region.group_name))
            sibling = &child;
    return sibling;
}

void fill(NewElement& element, const Assignment& assignment) {
    const MsbuildSetting& setting = assignment.setting;
    if (setting.separator == 0 || element.text.empty()) element.text = assignment.value;
    else if (element.text != assignment.value) element.text += setting.separator + assignment.value;
    if (assignment.adds) element.inherited = fmt::format("{}%({})", setting.separator, setting.name);
}

/// New entries go before the inherited ones, as Visual Studio writes them.
void add_entries(const xml::Element& element, const MsbuildSetting& setting, const std::string& entries, Draft& draft) {
    const Span content = trimmed(element.content);
    const std::string_view text = text_of(content);
    const std::string inherited = fmt::format("%({})", setting.name);
    if (text.empty()) set_content(element, entries, draft);
    else if (iends_with(text, inherited))
        draft.insert_before(content.file->span_of(text.substr(text.size() - inherited.size())),
                            entries + setting.separator);
    else if (text.back() == setting.separator) draft.insert_after(content, entries + setting.separator);
    else draft.insert_after(content, setting.separator + entries);
}

} // namespace

void SettingWriter::change(const xml::Element& element, const Assignment& assignment) {
    Additions* found = first_with(changes_, &element, &Additions::element);
    Additions& additions = found ? *found : changes_.emplace_back(Additions{&element, assignment.setting});
    additions.replaces = additions.replaces || !assignment.adds;
    if (assignment.setting.separator == 0) additions.values.clear();
    add_unique(additions.values, assignment.value);
}

void SettingWriter::write_into(const xml::Element& parent, const Assignment& assignment, const std::string& condition) {
    const xml::Element* present = nullptr;
    for (const xml::Element& child : parent.children) {
        if (!iequals(child.name, assignment.setting.name)) continue;
        if (has_condition(child, condition)) present = &child;
        else if (!condition.starts_with("'$(Configuration)") || is_conditioned_on(child, nullptr)) present = nullptr;
    }
    if (present != nullptr) change(*present, assignment);
    else
        fill(context_.new_elements.place(parent).child(assignment.setting.name, condition_attribute(condition)),
             assignment);
}

void SettingWriter::write_into_group(const xml::Element& group, const Assignment& assignment) {
    const MsbuildSetting& setting = assignment.setting;
    if (setting.item.empty()) return write_into(group, assignment, "");
    const xml::Element* parent = nullptr;
    for (const xml::Element& child : group.children)
        if (iequals(child.name, setting.item)) parent = &child;
    if (parent != nullptr && is_conditioned_on(*parent, nullptr)) write_into(*parent, assignment, "");
    else fill(context_.new_elements.place(group).child(setting.item).child(setting.name), assignment);
}

void SettingWriter::write_for_project(const Assignment& assignment, const Intents& intents) {
    const Project& project = *intents.front()->project;
    const MsbuildSetting& setting = assignment.setting;
    const xml::Element& root = context_.root_of(project.path);
    const Region anywhere = region_for(root, setting, {});
    const auto has_own_group = [&](const Configuration* one) {
        return last_group(root, anywhere, condition_for(*one)) != nullptr;
    };
    std::vector<Selection> selections;
    for (const Selection& selection : select_configurations(configurations_of(intents), project)) {
        // A project that keeps a group for each configuration goes on that way.
        if (!std::ranges::all_of(selection.configurations, has_own_group)) selections.push_back(selection);
        else
            for (const Configuration* configuration : selection.configurations)
                selections.push_back({condition_for(*configuration), {configuration}});
    }
    for (const Selection& selection : selections) {
        const auto is_selected = [&](const Intent* one) {
            return has_item(selection.configurations, one->configuration);
        };
        const Region region = region_for(root, setting, filtered(intents, is_selected));
        if (const xml::Element* group = last_group(root, region, selection.condition)) {
            write_into_group(*group, assignment);
            continue;
        }
        NewElement& group = context_.new_elements.place(root, place_for_new_group(root, region))
                                .child(region.group_name, condition_attribute(selection.condition));
        fill((setting.item.empty() ? group : group.child(setting.item)).child(setting.name), assignment);
    }
}

void SettingWriter::write(const Assignment& assignment, const Intents& intents) {
    if (assignment.item == nullptr) write_for_project(assignment, intents);
    else
        for (const Selection& selection : select_configurations(configurations_of(intents), *intents.front()->project))
            write_into(*assignment.item, assignment, selection.condition);
}

void SettingWriter::finish() {
    for (const auto& [element, setting, replaces, values] : changes_) {
        const std::string text = join(values, {&setting.separator, 1});
        if (replaces) set_content(*element, text, context_.draft);
        else add_entries(*element, setting, text, context_.draft);
    }
}

} // namespace cudagen::edit
