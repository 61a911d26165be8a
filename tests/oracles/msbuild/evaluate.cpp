// Prints what cudagen's evaluator makes of projects, in the form in which Evaluate.cs prints MSBuild's.
//
// usage: msbuild_evaluate LIST
// Each line of LIST is a project, a tab, and its solution or nothing. An unknown value is
// {"unknown": its cause, "entries": those that are known}.

#include "formats/visual_studio/msbuild/evaluation/evaluator.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "formats/visual_studio/msbuild/reader.h"
#include "support/error.h"
#include "support/text/json.h"

#include <fmt/core.h>

#include <cstdio>

namespace cudagen::msbuild {
namespace {

Json to_json(const std::string& escaped) {
    if (is_known(escaped)) return unescape(escaped);
    std::vector<std::string> entries;
    for (const std::string_view entry : split_words(escaped, ";"))
        if (is_known(entry)) entries.push_back(unescape(entry));
    return Json::object().set("unknown", unknown_cause(escaped)).set("entries", entries);
}

Json written_values(const Table& table) {
    Json values = Json::object();
    for (const auto& [name, value] : table)
        if (value.set_by.is_written()) values.set(name, to_json(value.text.str()));
    return values;
}

Json describe(const Item& item, const Evaluation& evaluation) {
    Table metadata = item.metadata;
    if (const auto definition = evaluation.definitions.find(item.type); definition != evaluation.definitions.end())
        for (const auto& [name, value] : definition->second)
            metadata.try_emplace(name);
    for (auto& [name, value] : metadata)
        value = evaluation.metadata(item, name);
    return Json::object()
        .set("type", item.type)
        .set("include", to_json(escape(item.identity)))
        .set("doubt", item.doubt)
        .set("metadata", written_values(metadata));
}

Json describe(const Evaluation& evaluation) {
    Json definitions = Json::object();
    for (const auto& [type, table] : evaluation.definitions)
        definitions.set(type, written_values(table));
    Json items = Json::array();
    for (const Item& item : evaluation.items)
        items.push(describe(item, evaluation));
    const CudaImport* props = evaluation.facts.find_import(CudaImport::Part::props);
    return Json::object()
        .set("toolkit", props && props->version.value ? Json(props->version.value->str()) : Json())
        .set("properties", written_values(evaluation.properties.all()))
        .set("definitions", std::move(definitions))
        .set("items", std::move(items));
}

Json evaluate_all(const std::string& list) {
    const ReadOptions options;
    FileCache files(disk());
    Session session(options, files);
    Json results = Json::array();
    for (const std::string_view line : split_words(list, "\n")) {
        const auto fields = split(line, '\t');
        const ProjectRequest request{std::string(fields.front()), std::string(fields.size() > 1 ? fields.back() : "")};
        try {
            const ReadProject read = read_project(request, session);
            for (const Configuration& configuration : read.project->configurations) {
                Globals globals = Globals::of(configuration.name, request.solution);
                globals.wants_configuration_items = true;
                Json result = describe(*evaluate(session, session.script(request.path), globals));
                result.set("file", request.path).set("configuration", configuration.name);
                results.push(std::move(result));
            }
        } catch (const InputError& error) {
            results.push(Json::object().set("file", request.path).set("error", error.what()));
        }
    }
    return results;
}

} // namespace
} // namespace cudagen::msbuild

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw cudagen::Error("usage: msbuild_evaluate LIST");
        fmt::print("{}", cudagen::msbuild::evaluate_all(cudagen::disk().read(argv[1])).dump());
        return 0;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 2;
    }
}
