#include "formats/visual_studio/msbuild/reader.h"

#include "formats/visual_studio/format.h"
#include "formats/visual_studio/msbuild/evaluation/evaluator.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/error.h"

#include <fmt/core.h>

namespace cudagen::msbuild {
namespace {

/// The usual case, which needs no evaluation. Empty if the project has none or computes them.
std::vector<Entry> written_configurations(const Script& project) {
    std::vector<Entry> found;
    for (const xml::Element& group : project.root.children) {
        if (group.name != "ItemGroup") continue;
        for (const xml::Element& item : group.children) {
            const xml::Attribute* include =
                iequals(item.name, "ProjectConfiguration") ? item.attribute("Include") : nullptr;
            if (include == nullptr) continue;
            const std::string name = include->string();
            if (name.find_first_of("$@;") != std::string::npos || group.attribute("Condition") ||
                item.attribute("Condition"))
                return {};
            found.push_back({unescape(trim(name)), {include->value_span, item.span}});
        }
    }
    return found;
}

std::vector<Entry> configurations_of(const Script& project, const std::string& solution, Session& session) {
    std::vector<Entry> found = written_configurations(project);
    if (!found.empty()) return found;
    const auto evaluation = evaluate(session, project, {"Debug", "x64", solution, true});
    for (const Item& item : evaluation->items)
        if (iequals(item.type, "ProjectConfiguration") && is_known(item.identity))
            found.push_back({item.identity, item.origin});
    // They may be in an import that could not be read, or be given on MSBuild's command line.
    if (found.empty()) found.push_back({"Debug|x64", Origin::build_default_at(project.root.start_tag)});
    return found;
}

} // namespace

void limit_configurations(std::size_t count, const Span& where) {
    constexpr std::size_t most = 1000;
    if (count > most) throw InputError(where, fmt::format("the project has more than {} configurations", most));
}

ReadProject read_project(const ProjectRequest& request, Session& session) {
    // Unlike the files that it imports, nothing else needs the project's own tree afterwards.
    const Script script(session.files.load(request.path));
    ReadProject read{std::make_unique<Project>(Project{request.path, &format(), request.requested})};
    const auto declared = configurations_of(script, request.solution, session);
    limit_configurations(declared.size(), script.root.start_tag);
    read.project->configurations.reserve(declared.size());
    NameSet seen;
    for (const Entry& configuration : declared) {
        const std::string& name = configuration.text;
        if (!seen.insert(name).second || (request.requested && !session.options.selects(name))) continue;
        read.add_configuration(*evaluate(session, script, Globals::of(name, request.solution)), name,
                               configuration.origin);
    }
    return read;
}

} // namespace cudagen::msbuild
