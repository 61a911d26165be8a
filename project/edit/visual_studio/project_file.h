#pragma once

#include "project/edit/edit_context.h"

/// Finding one's way in a .vcxproj.
namespace cudagen::edit {

/// `'$(Configuration)|$(Platform)'=='Debug|x64'`.
std::string condition_for(const Configuration& configuration);
/// The Condition attribute for a new element; empty for a null configuration, which stands for all.
std::string condition_attribute(const Configuration* configuration);
/// Whether the element's condition is exactly that; for a null configuration, whether it has none.
bool is_conditioned_on(const xml::Element& element, const Configuration* configuration);

/// Writes the characters that MSBuild would interpret as %XX.
std::string escape_msbuild(std::string_view text);
/// With backslashes, as seen from `folder`. A toolkit's folder becomes `$(CUDA_PATH)`.
std::string windows_path(const std::string& path, std::string_view folder);

/// The last child of that name, ignoring case; null if there is none.
const xml::Element* last_child(const xml::Element& parent, std::string_view name);
/// The last top-level Import or ImportGroup that imports a file whose name has this ending; null if there is none.
const xml::Element* last_import(const xml::Element& root, std::string_view ending);
/// The top-level element before this one; null for the first.
const xml::Element* element_before(const xml::Element& root, const xml::Element& element);
/// The item whose element holds the span; null if it lies in no item.
const xml::Element* item_around(const Span& span, EditContext& context);

/// The configurations that the intents name, or a single null if those are all that the project has.
std::vector<const Configuration*> configurations_or_all(const Intents& intents);

} // namespace cudagen::edit
