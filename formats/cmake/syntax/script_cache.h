#pragma once

#include "formats/cmake/syntax/queries.h"
#include "support/collections.h"
#include "support/once_map.h"

#include <unordered_set>

namespace cudagen::cmake {

/// A script, with what can be told about it without running it.
struct ScriptFile {
    const SourceFile* source = nullptr;
    Script script;
    /// The variables that it assigns by name, on whichever branch.
    std::unordered_set<std::string_view> assigned;
    /// The variables that it uses if they are set, and otherwise does without: `if(X) … ${X} … else()`.
    std::unordered_set<std::string_view> overrides;
    /// The targets that it declares by name.
    std::unordered_set<std::string_view> targets;

    explicit ScriptFile(const SourceFile& file);
    [[nodiscard]] bool calls(std::string_view name) const { return has_item(script.commands, name, &Command::name); }
};

/// Parses each file once for all configurations. Thread-safe.
class ScriptCache {
public:
    /// Throws an InputError for a file that CMake would refuse.
    const ScriptFile& parse(const SourceFile& file) {
        return scripts_.get(&file, [&] { return ScriptFile(file); });
    }

private:
    OnceMap<const SourceFile*, ScriptFile> scripts_;
};

} // namespace cudagen::cmake
