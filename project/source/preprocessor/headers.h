#pragma once

#include "project/source/preprocessor/directives.h"
#include "support/file_cache.h"
#include "support/once_map.h"

namespace cudagen::source {

/// A header of C, C++, POSIX or Windows, which defines no macro that a project would take for its own.
bool is_system_header(std::string_view name);

/// Finds and scans each file once. Thread-safe.
class ScannedFiles {
public:
    ScannedFiles(FileCache& files, Words& words) : files_(files), words_(words) {}

    /// Ignores case. Null for anything but a plain file that can be read.
    const ScannedFile* find(const std::string& path);

private:
    FileCache& files_;
    Words& words_;
    OnceMap<std::string, const ScannedFile*> by_spelling_;
    OnceMap<const SourceFile*, std::unique_ptr<ScannedFile>> scanned_;
};

/// A list of include folders that remembers what it was asked. Thread-safe.
class SearchPath {
public:
    SearchPath(std::vector<std::string> folders, ScannedFiles& files) : folders_(std::move(folders)), files_(files) {}

    /// `header` is the name with its quotes or angle brackets.
    const ScannedFile* find(const Word* header);

private:
    std::vector<std::string> folders_;
    ScannedFiles& files_;
    OnceMap<const Word*, const ScannedFile*> found_;
};

/// The text between the quotes or angle brackets.
inline std::string_view unquoted(std::string_view text) {
    return text.size() < 2 ? std::string_view() : text.substr(1, text.size() - 2);
}

} // namespace cudagen::source
