#include "linter/analysis/build/toolkit_paths.h"

#include "model/build_system.h"
#include "model/edit/statement.h"
#include "support/error.h"

#include <unordered_set>

namespace cudagen {

std::vector<WrittenToolkitPath> written_toolkit_paths(const Configuration& configuration) {
    std::vector<WrittenToolkitPath> found;
    const auto add = [&](const List& list, Intent::Subject subject, const Target* target) {
        for (const Entry& entry : list.entries)
            if (entry.certain && entry.origin.is_written())
                if (auto path = parse_toolkit_path(entry.text))
                    found.push_back({&entry, std::move(*path), subject, target});
    };
    add(configuration.toolkit.paths, Intent::Subject::toolkit_paths, nullptr);
    for (const Target& target : configuration.targets) {
        if (!target.certain) continue;
        add(target.library_folders, Intent::Subject::library_folders, &target);
        add(target.libraries, Intent::Subject::toolkit_paths, &target);
        std::unordered_set<const CompileOptions*> seen;
        for (const Source& source : target.sources)
            if (source.compiler != Compiler::none && seen.insert(source.options.get()).second)
                add(source.options->include_folders, Intent::Subject::include_folders, &target);
    }
    return found;
}

Span find_written(const Origin& origin, std::string_view part, const Project& project) {
    if (!origin.is_written() || project.build_system->editor == nullptr) return {};
    try {
        return edit::ParsedFiles().statement_at(origin, project).find(part, origin.span);
    } catch (const Error&) {
        return {};
    }
}

} // namespace cudagen
