#pragma once

#include "project/cmake/syntax/script.h"
#include "project/edit/planner.h"
#include "project/edit/users.h"
#include "project/edit/xml_draft.h"

#include <algorithm>

/// What the editors of all formats share.
namespace cudagen::edit {

using Action = Intent::Action;
using Subject = Intent::Subject;

struct EditContext {
    EditContext(const Workspace& all, FileCache& cache, MayEdit allowed)
        : workspace(all), files(cache), may_edit(std::move(allowed)), users(all) {}

    const Workspace& workspace;
    FileCache& files;
    MayEdit may_edit;
    Users users;
    xml::DocumentCache documents;
    OnceMap<const SourceFile*, cmake::Script> scripts;

    // The plan that is being made.
    Draft draft;
    XmlDraft new_elements;

    [[nodiscard]] bool is_editable(const Origin& origin) const {
        return origin.is_written() && may_edit(origin.span.file->path());
    }
    const xml::Element& root_of(const std::string& path) { return documents.root_of(files.load(path)); }
    const cmake::Script& script_of(const SourceFile& file) {
        return scripts.get(&file, [&] { return cmake::parse_script(file); });
    }
};

/// The intents with equal keys together, in the order in which the keys first appear.
template <class KeyOf> auto grouped(const Intents& intents, KeyOf key_of) {
    std::vector<std::pair<decltype(key_of(*intents.front())), Intents>> groups;
    for (const Intent* intent : intents) {
        auto key = key_of(*intent);
        // Intents come project by project, so a key that is there at all is usually near the end.
        const auto group = std::find_if(groups.rbegin(), groups.rend(), [&](const auto& g) { return g.first == key; });
        if (group != groups.rend()) group->second.push_back(intent);
        else groups.emplace_back(std::move(key), Intents{intent});
    }
    return groups;
}

void edit_msbuild(const Intents& intents, EditContext& context);
void edit_vcproj(const Intents& intents, EditContext& context);
bool has_vcproj_editor(const Intent& intent);
void edit_cmake(const Intents& intents, EditContext& context);

} // namespace cudagen::edit
