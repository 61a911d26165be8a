#pragma once

#include "formats/visual_studio/facts.h"
#include "formats/visual_studio/msbuild/evaluation/properties.h"
#include "formats/visual_studio/msbuild/evaluation/session.h"

namespace cudagen::msbuild {

struct Item {
    std::string_view type;
    /// The entry of Include, unescaped; for a wildcard, what it matched.
    std::string identity;
    /// Absolute and normalized, unless it holds unknown parts.
    std::string path;
    /// The folders that `**` matched.
    std::string recursive_folder;
    /// The entry, within the item's element.
    Origin origin;
    Doubt doubt;
    /// Its own; the rest comes from the definition of its type.
    Table metadata;
};

/// One configuration of a project, as MSBuild holds it before any target runs.
struct Evaluation {
    Evaluation(Session& shared, const xml::Element& root);

    Session& session;
    /// The root element.
    const xml::Element& project;
    const SourceFile& file;
    std::string folder;
    Properties properties;
    /// What `$(Configuration)|$(Platform)` gives throughout; empty if the project may change either.
    std::string configuration_name;
    std::unordered_map<std::string_view, Table, CaselessHash, CaselessEqual> definitions;
    std::vector<Item> items;
    Facts facts;
    /// Full phrases for what could not be read.
    std::vector<std::string> unchecked;
    /// Why there may be items that are not in `items`.
    Doubt further_items;
    /// A target of its own runs a tool, which may write source files.
    bool runs_tools = false;

    /// The project-wide value; null if there is none. `%(Filename)` and its kin are still in it.
    [[nodiscard]] const Value* definition(std::string_view type, std::string_view name) const;
    /// The item's own value, or else its definition's. Empty, with a null origin, if there is neither.
    [[nodiscard]] Value metadata(const Item& item, std::string_view name) const;
    /// Counts bytes made or gone through, and throws an InputError once a runaway project passes the limit.
    void spend(std::size_t bytes, const Span& where);

private:
    std::size_t spent_ = 0;
};

/// "`what` depends on `cause`", with the `-D` that would settle it.
std::string depends_on(std::string_view what, std::string_view cause);

/// `%(Filename)`, `%(FullPath)` and the like, escaped; nothing for another name.
std::optional<Text> built_in_metadata(const Item& item, std::string_view name, const Origin& reference);

} // namespace cudagen::msbuild
