#include "model/text.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "workflows/show/build_summary.h"
#include "workflows/show/show.h"

#include <array>

namespace cudagen::show {
namespace {

Json origin_json(const Origin& origin, std::string_view folder) {
    constexpr std::array<std::string_view, 4> kinds{"written", "toolkit-default", "build-default", "command-line"};
    if (!origin.span && origin.kind == Origin::Kind::written) return {};
    Json json = Json::object().set("kind", kinds.at(static_cast<std::size_t>(origin.kind)));
    if (!origin.span) return json;
    const Position position = origin.span.file->position(origin.span.begin);
    return json.set("file", paths::relative(origin.span.file->path(), folder))
        .set("line", position.line)
        .set("column", position.column);
}

/// Adds the fields, and beside them `open` and `origins`. A list's origins are in the order of its entries.
void add_fields(Json& object, std::vector<Field> fields, std::string_view folder, std::vector<std::string> open = {}) {
    Json origins = Json::object();
    for (Field& field : fields) {
        const Json places =
            json_array(field.shown, [&](const ShownValue& one) { return origin_json(one.origin, folder); });
        origins.set(field.name, field.is_list ? places : places.items().front());
        if (!field.open_because.empty()) open.push_back(field.name);
        object.set(field.name, std::move(field.value));
    }
    object.set("open", open).set("origins", std::move(origins));
}

Json source_json(const Source& source, const Configuration& configuration, std::string_view folder) {
    Json json = Json::object().set("path", is_known(source.path) ? Json(shown_path(source.path, folder)) : Json());
    json.set("compiler", name_of(source.compiler));
    if (source.compiler == Compiler::nvcc) json.set("command", shown_command(source, folder));
    add_fields(json, fields_of(source, configuration, folder), folder);
    return json;
}

Json target_json(const Target& target, const Configuration& configuration, std::string_view folder) {
    Json sources = Json::array();
    bool sources_open = !target.sources_open_because.empty();
    for (const Source& source : target.sources) {
        sources_open = sources_open || !source.certain;
        if (source.certain && !source.excluded) sources.push(source_json(source, configuration, folder));
    }
    Json json = Json::object();
    json.set("name", readable(target.name))
        .set("kind", target.kind == TargetKind::unknown ? Json() : Json(name_of(target.kind)))
        .set("certain", target.certain);
    add_fields(json, fields_of(target, configuration, folder), folder,
               sources_open ? std::vector<std::string>{"sources"} : std::vector<std::string>{});
    json.set("sources", std::move(sources));
    return json;
}

Json configuration_json(const Configuration& configuration, std::string_view folder) {
    Json json = Json::object().set("name", configuration.name);
    add_fields(json, fields_of(configuration), folder);
    const auto describe = [&](const Target& target) { return target_json(target, configuration, folder); };
    json.set("targets", json_array(configuration.targets, describe));
    return json;
}

} // namespace

Json as_json(const Workspace& workspace, std::string_view folder) {
    const auto describe = [&](const Configuration& configuration) { return configuration_json(configuration, folder); };
    Json projects = Json::array();
    for (const auto& project : workspace.projects) {
        if (!project->requested) continue;
        Json json = Json::object().set("file", paths::relative(project->path, folder));
        json.set("configurations", json_array(project->configurations, describe));
        projects.push(std::move(json));
    }
    Json document = Json::object();
    document.set("version", 1).set("projects", std::move(projects));
    return document;
}

} // namespace cudagen::show
