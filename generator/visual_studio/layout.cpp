#include "generator/visual_studio/layout.h"

#include "model/xml/escaping.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <cstdint>

namespace cudagen::generator {
namespace {

/// FNV-1a with a final mix. Unlike std::hash, it is the same on every system.
std::uint64_t stable_hash(std::string_view text) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char c : text)
        hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
    hash = (hash ^ (hash >> 31)) * 0x94D049BB133111EB;
    return hash ^ (hash >> 29);
}

} // namespace

std::string BuildVariant::name() const { return fmt::format("{}|{}", configuration, platform); }

std::string BuildVariant::condition() const { return fmt::format("'$(Configuration)|$(Platform)'=='{}'", name()); }

std::vector<std::string_view> platforms_of(const BuildSettings& settings) {
    if (settings.facts().win32 == Win32Support::full) return {"Win32", "x64"};
    return {"x64"};
}

std::vector<BuildVariant> variants_of(const BuildSettings& settings) {
    std::vector<BuildVariant> variants;
    for (const std::string_view configuration : {"Debug", "Release"})
        for (const std::string_view platform : platforms_of(settings))
            variants.push_back({configuration, platform});
    return variants;
}

std::string project_path(const TargetDescription& target) {
    return (target.folder.empty() ? "" : target.folder + '/') + target.name + ".vcxproj";
}

std::string sheet_path(const Description& description) { return description.name + ".props"; }

std::string solution_path(const Description& description) {
    return description.name + (description.settings.visual_studio.edition->year >= 2026 ? ".slnx" : ".sln");
}

std::string path_in_project(const TargetDescription& target, std::string_view path) {
    const std::string relative = paths::relative(paths::resolve("/", path), paths::resolve("/", target.folder));
    return replace_all(escape_msbuild(relative), "/", "\\");
}

std::string project_guid(const Description& description, const TargetDescription& target) {
    const std::string key = description.name + '/' + target.name;
    // The fixed bits mark a UUID of version 8, whose other bits are the maker's own.
    const std::string hex = fmt::format("{:016X}{:016X}", stable_hash("high " + key), stable_hash("low " + key));
    return fmt::format("{{{}-{}-8{}-A{}-{}}}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(13, 3), hex.substr(17, 3),
                       hex.substr(20));
}

bool inherits_host_settings(const BuildSettings& settings) { return settings.toolkit >= Version{8, 0}; }

} // namespace cudagen::generator
