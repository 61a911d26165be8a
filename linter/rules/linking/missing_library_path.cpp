#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_library_path {
namespace {

bool may_bring_folder(const LinkInputs& inputs, const Conventions& conventions) {
    return conventions.may_add_library_folder || !inputs.open_because.empty() ||
           std::ranges::any_of(inputs.libraries, &LinkedLibrary::is_toolkit_target);
}

bool may_hold_toolkit(const Entry& folder, const Target& target) {
    const std::string own_part = paths::relative(folder.text, target.folder);
    return is_toolkit_folder(folder) || own_part == "." || icontains(own_part, "cuda") || icontains(own_part, "nvidia");
}

void check(RuleContext& context) {
    const bool windows = context.configuration.is_windows();
    for (const Target& target : context.configuration.targets) {
        const List& folders = target.library_folders;
        if (!target.certain || !target.is_linked() ||
            std::ranges::any_of(folders.entries, [&](const Entry& folder) { return may_hold_toolkit(folder, target); }))
            continue;
        const LinkInputs inputs(target);
        if (context.conventions.libraries_bring_folders && may_bring_folder(inputs, context.conventions)) continue;
        const LinkedLibrary* library = first_where(inputs.libraries, [&](const LinkedLibrary& linked) {
            // On Linux the driver's library is in a system folder.
            return linked.needs_toolkit_folder() && (windows || linked.name != "cuda");
        });
        if (library == nullptr) continue;
        if (folders.is_open()) {
            context.unchecked("the library folders", folders.open_because);
            continue;
        }
        // Visual Studio 2008 and Linux also search folders that belong to the machine.
        const bool certain = windows && !context.conventions.may_add_library_folder &&
                             std::ranges::all_of(folders.entries, &Origin::is_default, &Entry::origin);
        context
            .report(certain ? Severity::error : Severity::warning,
                    (folders.origin.is_written() ? folders.origin : library->entry->origin).span, "",
                    fmt::format("{} is linked, but no library folder of the toolkit is searched", library->entry->text))
            .causes(missing_library_failure(context.configuration, *library))
            .advise(context.wording.add_library_folder)
            .fix_by_adding(target, Intent::Subject::library_folders, toolkit_library_folder(context.configuration),
                           folders.origin);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-library-path",
    .code = "CG105",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A toolkit library is linked, and no folder that holds it is searched",
    .explanation = R"(
The link fails with LNK1104 or LNK1181, "cannot open input file 'cudart.lib'". NVIDIA's .props adds the folder,
but a list that leaves out `%(AdditionalLibraryDirectories)` discards it, and the build rules of Visual Studio
2008 never add it.

The rule is silent where a search folder is unknown or looks like a toolkit's. It is a warning where another folder
of the project, or one that the machine adds, might hold the library.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalLibraryDirectories>libs</AdditionalLibraryDirectories>
  </Link>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalLibraryDirectories>libs;%(AdditionalLibraryDirectories)</AdditionalLibraryDirectories>
  </Link>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::missing_library_path
