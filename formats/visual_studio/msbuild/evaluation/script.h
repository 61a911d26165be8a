#pragma once

#include "model/xml/document.h"
#include "support/text/strings.h"

#include <unordered_set>

namespace cudagen::msbuild {

using NameSet = std::unordered_set<std::string_view, CaselessHash, CaselessEqual>;

/// One MSBuild file, parsed and checked, as every evaluation that imports it shares it.
struct Script {
    /// Throws an InputError for a file that MSBuild would refuse to load.
    explicit Script(const SourceFile& source);

    const SourceFile& file;
    xml::Element root;
    /// The properties that it assigns, under whatever condition, and those that are optional hooks.
    NameSet declared;
    /// Its first group of nothing but `ProjectConfiguration` items; null if it has none.
    const xml::Element* configuration_items = nullptr;
    bool reads_configuration_items = false;
};

/// The value that a property or metadata element gives: its text, or nothing if that is all white space.
Text content_of(const xml::Element& element);

} // namespace cudagen::msbuild
