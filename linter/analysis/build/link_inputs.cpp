#include "linter/analysis/build/link_inputs.h"

#include "source/unit.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"

#include <algorithm>

namespace cudagen {

bool LinkedLibrary::is_searched_for() const {
    return paths::filename(entry->text) == entry->text && !contains(entry->text, "::");
}

bool LinkedLibrary::needs_toolkit_folder() const {
    return certain && is_searched_for() && find_cuda_library(name) != nullptr;
}

std::string_view LinkedObject::file_name() const { return paths::filename(source->path); }

bool LinkedObject::is_pulled_into(const Target& target) const {
    if (member.target == &target || member.target->kind == TargetKind::object_library) return true;
    const auto is_called = [&](const source::Function& function) {
        const auto calls_it = [&](const Source& own) {
            return own.code && own.compiler != Compiler::none &&
                   !own.code->files.front().outline->find(source::Outline::Table::callers, function.name).empty();
        };
        return function.defined && !function.is_local && !function.is_member &&
               std::ranges::any_of(target.sources, calls_it);
    };
    return source->code && std::ranges::any_of(source->code->files.front().outline->functions, is_called);
}

Intent LinkedObject::scoped(Intent intent) const {
    intent.target = member.target;
    intent.project = member.project;
    intent.configuration = member.configuration;
    return intent;
}

LinkInputs::LinkInputs(const Target& target) {
    const auto add = [&](const List& list, bool certain) {
        for (const Entry& entry : list.entries)
            libraries.push_back({library_name(entry.text), &entry, certain && entry.certain});
    };
    // Following a chain of libraries from each of them would take quadratic time.
    const bool is_archive = target.kind == TargetKind::static_library || target.kind == TargetKind::object_library;
    for (const Dependency& member :
         is_archive ? std::vector<Dependency>{{.target = &target, .origin = target.origin}} : link_members(target)) {
        add(member.target->libraries, member.certain);
        if (open_because.empty()) open_because = member.target->libraries.open_because;
        for (const Source& source : member.target->sources) {
            if (source.compiler != Compiler::nvcc && source.compiler != Compiler::host) continue;
            const bool certain = member.certain && source.certain;
            add(source.pragma_libraries, certain);
            if (certain && source.options->makes_object()) objects.push_back({member, &source});
        }
    }
    if (open_because.empty()) open_because = target.link_arguments.open_because;
}

bool is_toolkit_folder(const Entry& folder) { return parse_toolkit_path(folder.text).has_value(); }

std::string toolkit_library_folder(const Configuration& configuration) {
    if (!configuration.is_windows()) return toolkit_root() + "/lib64";
    return toolkit_root() + (configuration.bits == 32 ? "/lib/Win32" : "/lib/x64");
}

std::string undefined_symbol_failure(const Configuration& configuration, const std::string& windows_error) {
    return "the link will fail with " + (configuration.is_windows() ? windows_error : "undefined references");
}

std::string missing_library_failure(const Configuration& configuration, const LinkedLibrary& library) {
    return "the link will fail with " +
           (configuration.is_windows() ? "LNK1104 or LNK1181" : "\"cannot find -l" + library.name + '"');
}

} // namespace cudagen
