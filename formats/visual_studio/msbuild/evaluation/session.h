#pragma once

#include "formats/visual_studio/msbuild/evaluation/script.h"
#include "model/read_options.h"
#include "support/files/file_cache.h"
#include "support/once_map.h"

namespace cudagen::msbuild {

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
