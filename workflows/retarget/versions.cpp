#include "project/edit/toolkit_references.h"
#include "project/msbuild/facts.h"
#include "support/strings.h"
#include "workflows/retarget/steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::retargeting {
namespace {

/// The files that set up the configuration, as far as the model tells.
std::set<const SourceFile*> build_files_of(const Configuration& configuration) {
    std::set<const SourceFile*> files{configuration.origin.span.file, configuration.toolkit.origin.span.file,
                                      configuration.toolkit.named.origin.span.file};
    if (configuration.msbuild) files.insert(configuration.msbuild->files.begin(), configuration.msbuild->files.end());
    const auto add = [&](const List& list) {
        for (const Entry& entry : list.entries)
            files.insert(entry.origin.span.file);
    };
    add(configuration.toolkit.paths);
    for (const Target& target : configuration.targets) {
        files.insert(target.origin.span.file);
        add(target.libraries);
        add(target.library_folders);
    }
    files.erase(nullptr);
    return files;
}

class VersionMover {
public:
    explicit VersionMover(Step& step) : step_(step), wanted_(step.request.toolkit) {}

    void move(const Project& project, const Configuration& configuration) {
        const std::optional<Version> present =
            configuration.toolkit.named.value ? configuration.toolkit.named.value : step_.request.from;
        if (configuration.msbuild)
            for (const msbuild::CudaImport& import : configuration.msbuild->cuda_imports)
                move_import(project, import);
        else move_number(project, configuration.toolkit.named);
        for (const SourceFile* file : build_files_of(configuration))
            if (visited_.emplace(file, present).second) move_references(project, *file, present);
    }

    void finish() {
        const Span& setting = step_.request.settings_toolkit;
        if (setting && !icontains(text_of(setting), "native") && !contains(text_of(setting), wanted_.str())) {
            if (step_.copy.may_edit(setting.file->path())) edits_.push_back({setting, '"' + wanted_.str() + '"'});
            else
                step_.outcome.by_hand.push_back(
                    fmt::format("{}: set toolkit to {}", setting.file->path(), wanted_.str()));
        }
        std::set<const SourceFile*> files;
        for (const edit::TextEdit& edit : edits_)
            files.insert(edit.span.file);
        step_.copy.apply(edits_);
        if (!files.empty())
            step_.outcome.done.push_back(fmt::format("named CUDA {} in the imports, paths and variables of {}",
                                                     wanted_.str(), count_of(files.size(), "file")));
    }

private:
    void add(const Project& project, edit::TextEdit change) {
        if (step_.copy.may_edit(change.span.file->path())) edits_.push_back(std::move(change));
        else
            step_.leave(project, fmt::format("name CUDA {} at {}, which is outside the folder that was given",
                                             wanted_.str(), describe_place(change.span, working_folder())));
    }

    /// A version that stands by itself, in a property or an argument.
    void move_number(const Project& project, const Setting<Version>& version) {
        if (!version.is_not(wanted_) || !version.origin.is_written()) return;
        const Span digits = edit::trimmed(version.origin.span);
        if (Version::parse(text_of(digits)) == version.value && !chooses_among_toolkits(*digits.file))
            add(project, {digits, wanted_.str()});
    }

    void move_import(const Project& project, const msbuild::CudaImport& import) {
        if (import.vendored && !import.version.is(wanted_)) {
            // The project's own copy of the integration belongs to the old toolkit.
            add(project, {import.origin.span,
                          fmt::format(R"($(VCTargetsPath)\BuildCustomizations\CUDA {}.{})", wanted_.str(),
                                      import.part == msbuild::CudaImport::Part::props ? "props" : "targets")});
            replaced_.push_back(import.origin.span);
        } else if (!import.version.value && import.part == msbuild::CudaImport::Part::props) {
            step_.leave(project, fmt::format("its toolkit depends on {}; see that it comes out as {}",
                                             import.unknown_because, wanted_.str()));
        } else {
            move_number(project, import.version);
        }
    }

    /// A file that lists many versions picks one of those that are installed, and has to keep its list.
    static bool chooses_among_toolkits(const SourceFile& file) {
        std::set<Version> versions;
        for (const auto& reference : edit::find_toolkit_references(file.span(0, file.text().size())))
            if (const std::string_view line = file.line_at(reference.span.begin);
                contains(line, "Condition") || icontains(line, "EXISTS"))
                versions.insert(reference.version);
        return versions.size() > 1;
    }

    void move_references(const Project& project, const SourceFile& file, std::optional<Version> present) {
        const auto references = edit::find_toolkit_references(file.span(0, file.text().size()));
        if (chooses_among_toolkits(file)) {
            if (std::ranges::find(references, wanted_, &edit::ToolkitReference::version) == references.end())
                step_.leave(project, fmt::format("add CUDA {} to the toolkits that {} chooses from", wanted_.str(),
                                                 describe_place(references.front().span, working_folder())));
            return;
        }
        for (const edit::ToolkitReference& reference : references) {
            const std::string_view line = trim(file.line_at(reference.span.begin));
            const auto holds_it = [&](const Span& span) { return span.contains(reference.span); };
            if (reference.version != wanted_ && (!step_.request.from || reference.version == present) &&
                !line.starts_with('#') && !line.starts_with("<!--") && std::ranges::none_of(replaced_, holds_it))
                add(project, reference.moved_to(wanted_));
        }
    }

    Step& step_;
    Version wanted_;
    std::vector<edit::TextEdit> edits_;
    std::vector<Span> replaced_;
    std::set<std::pair<const SourceFile*, std::optional<Version>>> visited_;
};

} // namespace

void move_versions(Step& step) {
    VersionMover mover(step);
    for (const Project* project : step.projects)
        for (const Configuration& configuration : project->configurations)
            mover.move(*project, configuration);
    mover.finish();
}

} // namespace cudagen::retargeting
