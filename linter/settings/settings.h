#pragma once

#include "linter/rule.h"
#include "project/discovery.h"
#include "project/read_options.h"
#include "support/file_system.h"
#include "support/source_file.h"

#include <map>

namespace cudagen {

/// What a cudagen.toml says. Whatever it leaves out is empty.
struct Settings {
    /// Null if there is no such file.
    std::shared_ptr<const SourceFile> file;
    /// As for `--toolkit` and `--arch`, since only the caller can resolve `native`.
    std::string toolkit;
    std::string gpus;
    /// The toolkit's value with its quotes.
    Span toolkit_span;
    std::string configuration;
    std::string preset;
    std::vector<Definition> definitions;
    /// Absolute glob patterns.
    std::vector<std::string> excludes;

    std::vector<const Rule*> select;
    std::vector<const Rule*> extend_select;
    std::vector<const Rule*> ignore;
    std::map<const Rule*, Severity> severities;
    /// As for `--fail-on`.
    std::string fail_on;
    bool fail_on_unchecked = false;
    /// An absolute path.
    std::string baseline;

    /// Fills in what the command line left open, all but the toolkit.
    void complete(ReadOptions& options) const;
};

/// The nearest cudagen.toml in or above a folder, or beside or above a file; empty if there is none.
std::string find_settings_file(const std::string& path, const FileSystem& files);

/// Reads the file that find_settings_file() gives. Throws an Error that names the place of a fault in it.
Settings load_settings(const std::string& path, const FileSystem& files);

} // namespace cudagen
