#include "linter/analysis/binaries/links.h"

#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

using binary::Binary;

std::string key_of_library(const Binary& beside, std::string_view name) {
    return fmt::format("{}/{}", paths::parent(beside.path), beside.for_windows ? to_lower(name) : std::string(name));
}

} // namespace

std::vector<BinaryLink> links_among(const std::vector<binary::Artifact>& artifacts) {
    std::map<std::pair<std::string, bool>, BinaryLink> links;
    for (const binary::Artifact& artifact : artifacts) {
        const bool was_named = artifact.path == artifact.first().input;
        const bool is_loose = !was_named && !artifact.is_static_library();
        std::string key = was_named ? "" : artifact.path;
        if (is_loose) key = paths::parent(artifact.path);
        for (const Binary& binary : artifact.binaries) {
            if (binary.kind != Binary::Kind::object) continue;
            BinaryLink& link = links[{key, binary.for_windows}];
            link.objects.push_back(&binary);
            link.is_certain = !is_loose;
        }
    }
    return transformed(links, [](const auto& entry) { return entry.second; });
}

Finding& OddObjects::report(BinaryContext& context, Severity severity, std::string_view wording) const {
    std::string names = short_name(*objects.front());
    if (objects.size() > 1) names += fmt::format(", like {},", count_of(objects.size() - 1, "more object"));
    return context.report(severity, objects.front()->path, value,
                          fmt::format(fmt::runtime(wording), names, value, short_name(*usual), usual_value));
}

std::vector<OddObjects> odd_objects(const BinaryLink& link, const std::function<std::string(const Binary&)>& value_of) {
    std::vector<OddObjects> groups;
    std::map<std::string, std::size_t> places;
    for (const Binary* object : link.objects) {
        const std::string value = value_of(*object);
        if (value.empty()) continue;
        if (places.emplace(value, groups.size()).second) groups.push_back({.value = value});
        groups[places[value]].objects.push_back(object);
    }
    if (groups.empty()) return groups;
    const auto commonest = std::ranges::max_element(groups, {}, [](const auto& group) { return group.objects.size(); });
    for (OddObjects& group : groups) {
        group.usual = commonest->objects.front();
        group.usual_value = commonest->value;
    }
    groups.erase(commonest);
    return groups;
}

NeededFiles::NeededFiles(const binary::Inventory& inventory) {
    for (const Binary& binary : inventory.binaries)
        if (binary.kind == Binary::Kind::library) libraries_.emplace(key_of_library(binary, binary.own_name), &binary);
}

std::vector<const Binary*> NeededFiles::of(const Binary& binary) const {
    std::vector<const Binary*> files;
    for (const std::string& name : binary.needed)
        if (const auto* library = value_at(libraries_, key_of_library(binary, name))) files.push_back(*library);
    return files;
}

std::string short_name(const Binary& binary) {
    const std::string_view name = paths::filename(binary.path);
    return binary.static_library.empty() ? std::string(name)
                                         : fmt::format("{} in {}", name, paths::filename(binary.static_library));
}

} // namespace cudagen
