#include "workflows/upgrade/other_machine.h"

#include "model/edit/statement.h"
#include "model/edit/variable_uses.h"
#include "source/unit.h"
#include "support/files/paths.h"
#include "support/system/environment.h"
#include "support/text/strings.h"
#include "toolkit/api.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::upgrading {
namespace {

/// "/opt/cuda" for /opt/cuda/lib64; empty for a folder that is not named like a toolkit's.
std::string_view toolkit_above(const Entry& folder) {
    const std::string_view root = paths::parent(folder.text);
    const std::string_view name = paths::filename(root);
    const bool fits =
        folder.text.starts_with('/') && is_one_of(paths::filename(folder.text), {"include", "lib", "lib64"}) &&
        istarts_with(name, "cuda") && name.find_first_not_of("-_.0123456789", 4) == std::string_view::npos;
    return fits ? root : std::string_view();
}

bool includes_toolkit_header(const Source& source) {
    return source.code && std::ranges::any_of(source.code->external_headers, [](const source::Mention& header) {
               return header.certain && is_toolkit_header(header.name);
           });
}

bool links_toolkit_library(const Target& target) {
    return std::ranges::any_of(target.libraries.entries, [](const Entry& library) {
        const std::string name = library_name(library.text);
        // The driver's library is in a system folder.
        return library.certain && name != "cuda" && find_cuda_library(name) != nullptr;
    });
}

class AbsentPaths {
public:
    AbsentPaths(RuleContext& context, const InstalledToolkit& installed, const Host& host)
        : context_(context), installed_(installed), host_(host) {
        // The link without a version outlasts the next upgrade.
        if (real_path(folder_) != real_path(installed.folder)) folder_ = installed.folder;
    }

    void judge_nvcc(const Entry& nvcc) {
        const std::string& path = nvcc.text;
        if (!nvcc.certain || !path.starts_with('/') || !path.ends_with("/nvcc") ||
            host_.has_file(paths::normalize(path)))
            return;
        const Origin whole = place_of(path, nvcc.origin);
        if (whole.span) report(path, whole, installed_.is_found_by("PATH") ? "nvcc" : folder_ + "/bin/nvcc", nvcc);
        else report(path, place_of(paths::parent(paths::parent(path)), nvcc.origin), folder_, nvcc);
    }

    /// For a list that has to lead the C++ compiler to the toolkit.
    void judge_folders(const List& folders) {
        const auto may_reach_toolkit = [&](const Entry& folder) {
            return folder.text.starts_with('<') || paths::is_inside(real_path(folder.text), real_path(folder_)) ||
                   (!toolkit_above(folder).empty() && host_.files().kind(folder.text) != FileKind::missing);
        };
        // A distribution's toolkit lies where the compilers look anyway.
        if (installed_.folder == "/usr" || folders.is_open() || std::ranges::any_of(folders.entries, may_reach_toolkit))
            return;
        for (const Entry& folder : folders.entries)
            if (const std::string root(toolkit_above(folder));
                folder.certain && !root.empty() && host_.files().kind(root) == FileKind::missing)
                report(root, place_of(root, folder.origin), folder_, folder);
    }

private:
    /// Where the path is written: at its use, or else in a statement that is always run. May have a null span.
    Origin place_of(std::string_view path, const Origin& use) {
        Origin found;
        if (context_.project.build_system->editor == nullptr) return found;
        for (const SourceFile* file : edit::build_files_of(context_.configuration))
            for (const edit::Statement& statement : files_.outline(*file, context_.project)) {
                const Span written = statement.find(path, use.span);
                const std::string_view rest = written ? file->text().substr(written.end, 1) : "";
                if (!written || (!rest.empty() && (is_word_char(rest[0]) || contains("-.", rest)))) continue;
                if (statement.span.contains(use.span)) return {written, statement.span};
                if (!found.span && !statement.is_conditional && !statement.variable.empty())
                    found = {written, statement.span};
            }
        return found;
    }

    void report(const std::string& path, const Origin& place, const std::string& replacement, const Entry& use) {
        Finding& finding =
            context_.report(Severity::error, place.span ? place.span : use.origin.span, path,
                            fmt::format("the project asks for {}, which this machine does not have", path));
        finding.causes("the build will not find the toolkit");
        if (place.span)
            finding.advise(fmt::format("write {} in its place", replacement))
                .fix(Intent::correction(Intent::Subject::toolkit_paths, place, replacement));
        else finding.advise(fmt::format("the toolkit is in {}", folder_));
    }

    RuleContext& context_;
    const InstalledToolkit& installed_;
    const Host& host_;
    std::string folder_ = "/usr/local/cuda";
    edit::ParsedFiles files_;
};

} // namespace

void report_absent_toolkit(RuleContext& context, const InstalledToolkit& installed, const Host& host) {
    AbsentPaths absent(context, installed, host);
    for (const Entry& path : context.configuration.toolkit.paths.entries)
        absent.judge_nvcc(path);
    for (const Target& target : context.configuration.targets) {
        if (!target.certain) continue;
        if (target.is_linked() && links_toolkit_library(target)) absent.judge_folders(target.library_folders);
        for (const Source& source : target.sources)
            if (source.certain && is_without_nvcc(source) && includes_toolkit_header(source))
                absent.judge_folders(source.options->include_folders);
    }
}

} // namespace cudagen::upgrading
