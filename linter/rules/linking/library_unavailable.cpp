#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::library_unavailable {
namespace {

struct Absence {
    std::string reason;
    /// Bare names, separated by spaces.
    std::string successors;
    bool depends_on_version = false;
};

std::optional<Absence> absence_of(const std::string& name, const RuleContext& context) {
    if (is_sdk_helper_library(name)) return Absence{"came with the old SDK samples and is in no toolkit"};
    const CudaLibrary* library = find_cuda_library(name);
    if (library == nullptr || context.toolkit() == nullptr) return std::nullopt;
    const Version version = context.toolkit()->version;
    if (version >= library->until)
        return Absence{fmt::format("is not in CUDA {} and later", library->until.str()),
                       std::string(library->successors), true};
    if (version < library->since)
        return Absence{fmt::format("is not in {}; it came with {}", context.toolkit_name(), library->since.str()), "",
                       true};
    if (!context.configuration.is_windows()) return std::nullopt;
    if (library->name == "culibos") return Absence{"does not exist on Windows"};
    if (name.size() != library->name.size() && !library->static_on_windows)
        return Absence{"does not exist on Windows", std::string(library->name)};
    return std::nullopt;
}

enum class Elsewhere { no, perhaps, likely };

/// Whether the link could find the library outside the toolkit.
Elsewhere found_elsewhere(const LinkedLibrary& library, const Target& target, const RuleContext& context) {
    if (library.is_toolkit_target()) return Elsewhere::no;
    const auto is_this_toolkit = [&](const Entry& entry) {
        const auto path = parse_toolkit_path(entry.text);
        return entry.origin.is_default() || (path && path->version.value_or(context.configuration.toolkit.version) ==
                                                         context.configuration.toolkit.version);
    };
    if (!library.is_searched_for()) return is_this_toolkit(*library.entry) ? Elsewhere::no : Elsewhere::likely;
    if (!target.is_linked() || target.library_folders.is_open()) return Elsewhere::likely;
    const auto& folders = target.library_folders.entries;
    if (std::ranges::all_of(folders, is_this_toolkit)) return Elsewhere::no;
    const bool ships_apart = is_sdk_helper_library(library.name) || iequals(library.name, "nvToolsExt");
    const auto is_other_toolkit = [&](const Entry& folder) {
        return is_toolkit_folder(folder) && !is_this_toolkit(folder);
    };
    return ships_apart || std::ranges::any_of(folders, is_other_toolkit) ? Elsewhere::likely : Elsewhere::perhaps;
}

void offer_fix(Finding& finding, const LinkedLibrary& library, const Absence& absence, const Target& target,
               const RuleContext& context) {
    std::vector<std::string> successors;
    for (const auto name : split_words(absence.successors)) {
        const CudaLibrary* successor = find_cuda_library(name);
        // nvtx3 is headers only, and so exists only as a CMake target.
        const bool available = successor != nullptr ? successor->is_in(context.configuration.toolkit.version)
                                                    : library.is_toolkit_target();
        if (available) successors.emplace_back(name);
    }
    finding.advise(successors.empty() ? "remove it, and the calls into it"
                                      : fmt::format("link {} instead", join_in_words(successors)));
    const Entry& entry = *library.entry;
    if (std::ranges::none_of(target.libraries.entries, [&](const Entry& own) { return &own == &entry; })) return;
    if (successors.empty())
        finding.fix({Intent::Action::remove, Intent::Subject::libraries, "", entry.text, entry.origin, &target});
    else finding.fix_by_replacing(target, Intent::Subject::libraries, entry, successors.front());
    for (std::size_t i = 1; i < successors.size(); ++i)
        finding.fix_by_adding(target, Intent::Subject::libraries, successors[i], entry.origin);
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets) {
        if (!target.certain) continue;
        for (const LinkedLibrary& library : LinkInputs(target).libraries) {
            if (!library.certain || !library.entry->origin.is_written()) continue;
            const auto absence = absence_of(library.name, context);
            if (!absence) continue;
            const Elsewhere elsewhere = found_elsewhere(library, target, context);
            if (elsewhere == Elsewhere::likely) continue;
            Severity severity = absence->depends_on_version ? context.toolkit_error() : Severity::error;
            if (elsewhere == Elsewhere::perhaps) severity = Severity::warning;
            Finding& finding = context.report(severity, library.entry->origin.span, to_lower(library.name),
                                              fmt::format("{} {}", library.name, absence->reason));
            finding.causes(library.is_toolkit_target() ? "CMake will stop, as the target was not found"
                                                       : missing_library_failure(context.configuration, library));
            offer_fix(finding, library, *absence, target, context);
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "library-unavailable",
    .code = "CG104",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "A linked library is not in that toolkit or on that system",
    .explanation = R"(
Libraries come and go: cutil was never part of a toolkit, nppi was split up in 9.0, cublas_device left in 10.0 and
nvToolsExt in 12.9, and Windows has no static cuBLAS. The link fails with LNK1104 or LNK1181, "cannot open file",
or CMake says that the target `CUDA::nvToolsExt` was not found.

The rule is silent where the project builds the library or names a folder that may hold it, and where
`if(TARGET …)` guards it.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalDependencies>cudart.lib;cutil64.lib;%(AdditionalDependencies)</AdditionalDependencies>
  </Link>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <Link>
    <AdditionalDependencies>cudart.lib;%(AdditionalDependencies)</AdditionalDependencies>
  </Link>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::library_unavailable
