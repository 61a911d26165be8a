#pragma once

#include "model/read_options.h"
#include "model/xml/document.h"
#include "support/files/file_cache.h"
#include "support/once_map.h"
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

/// What all evaluations of one run share. Thread-safe.
class Session {
public:
    Session(const ReadOptions& chosen, FileCache& cache) : options(chosen), files(cache) {}

    const ReadOptions& options;
    FileCache& files;
    /// For XML files that are not MSBuild's.
    OnceMap<const SourceFile*, xml::Element> documents;

    /// Throws an InputError for a file that cannot be read or that MSBuild would refuse.
    const Script& script(const std::string& path);
    /// The nearest file of that name in the folder or above it; empty if there is none.
    const std::string& find_above(const std::string& folder, std::string_view name);

private:
    OnceMap<std::string, Script> scripts_;
    OnceMap<std::string, std::string> found_above_;
};

} // namespace cudagen::msbuild
