#include "formats/visual_studio/msbuild/settings.h"

#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/files/paths.h"

namespace cudagen::msbuild {

Value Settings::value(std::string_view name) const {
    if (item_ != nullptr) {
        if (Value own = evaluation_.metadata(*item_, name); own.set_by.span) return own;
    } else if (const Value* found =
                   type_.empty() ? evaluation_.properties.find(name) : evaluation_.definition(type_, name)) {
        return *found;
    }
    const Span import = evaluation_.facts.microsoft_props;
    const Origin origin = Origin::build_default_at(import ? import : evaluation_.project.start_tag);
    const Doubt& doubt = evaluation_.properties.doubt_about_unset_names();
    return {type_.empty() && !doubt.empty() ? Text::unknown(doubt, origin) : Text(), origin};
}

Setting<std::string> Settings::word(std::string_view name) const {
    const Value found = value(name);
    const std::string_view chars = found.text.str();
    const std::string_view kept = trim(chars);
    if (kept.empty()) return {std::string(), found.set_by};
    if (!is_known(kept)) return {std::nullopt, found.set_by};
    return {unescape(kept), kept.size() == chars.size() ? found.text.origin() : found.text.trimmed().origin()};
}

Setting<bool> Settings::flag(std::string_view name, bool if_empty) const {
    return converted(word(name),
                     [&](const std::string& text) { return text.empty() ? if_empty : parse_boolean(text); });
}

List Settings::list(std::string_view name) const {
    const Value found = value(name);
    List list{.origin = found.set_by};
    const std::vector<Text> entries = found.text.split(';');
    list.entries.reserve(entries.size());
    for (const Text& entry : entries) {
        // Metadata that came through a property is left over as text, and means nothing to the tool.
        if (entry.str().find('%') == std::string::npos) list.add(entry);
        else if (!entry.str().starts_with("%(")) list.add(unescape(entry));
    }
    return list;
}

List Settings::folders(std::string_view name) const {
    List folders = list(name);
    for (Entry& entry : folders.entries)
        if (is_known(entry.text)) entry.text = paths::resolve(evaluation_.folder, replace_all(entry.text, "\"", ""));
    std::erase_if(folders.entries, [](const Entry& entry) { return is_microsoft_path(entry.text); });
    return folders;
}

List Settings::command_line(std::string_view name) const {
    const Value found = value(name);
    List arguments = List::from_command_line(unescape(found.text));
    std::erase_if(arguments.entries, [](const Entry& entry) { return entry.text.starts_with("%("); });
    arguments.origin = found.set_by;
    return arguments;
}

} // namespace cudagen::msbuild
