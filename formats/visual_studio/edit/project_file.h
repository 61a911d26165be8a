#pragma once

#include "model/edit/edit_context.h"

/// Finding one's way in a .vcxproj.
namespace cudagen::edit {

/// A statement for each element and each attribute.
std::vector<Statement> outline_xml(const SourceFile& file);

/// `'$(Configuration)|$(Platform)'=='Debug|x64'`.
std::string condition_for(const Configuration& configuration);
/// The Condition attribute for a new element; empty for an empty condition.
std::string condition_attribute(const std::string& condition);
/// Ignores spaces and letter case. An element without a condition has the empty one.
bool has_condition(const xml::Element& element, const std::string& condition);
/// Whether the element is for just this configuration; for a null configuration, whether it has none.
bool is_conditioned_on(const xml::Element& element, const Configuration* configuration);

/// With backslashes, as seen from `folder`. A toolkit's folder becomes `$(CUDA_PATH)`.
std::string windows_path(const std::string& path, std::string_view folder);

/// The last top-level Import or ImportGroup that imports a file whose name has this ending; null if there is none.
const xml::Element* last_import(const xml::Element& root, std::string_view ending);
/// The item whose element holds the span; null if it lies in no item.
const xml::Element* item_around(const Span& span, EditContext& context);

/// Some of a project's configurations, and the condition that picks them.
struct Selection {
    std::string condition;
    std::vector<const Configuration*> configurations;
};
/// As few conditions as will do: none for all of the project's, and one for a whole platform.
std::vector<Selection> select_configurations(const std::vector<const Configuration*>& chosen, const Project& project);

/// In the project's order.
std::vector<const Configuration*> configurations_of(const Intents& intents);

} // namespace cudagen::edit
