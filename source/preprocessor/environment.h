#pragma once

#include "model/model.h"
#include "source/preprocessor/headers.h"

#include <array>

namespace cudagen::source {

/// What an `#include` depends on, apart from macros and the files that lead to it.
struct HeaderSetup {
    SearchPath* search_path = nullptr;
    /// What including a header of the toolkit defines.
    std::array<const Macro*, 2> toolkit_macros{};
    /// cl.exe also looks beside every file on the way to the `#include`.
    bool searches_includers = false;

    auto operator<=>(const HeaderSetup&) const = default;
};

/// All that a source is preprocessed with. Sources that are compiled alike share one.
struct Environment {
    /// The compiler's own, then the project's.
    std::vector<MacroTable::Entry> definitions;
    std::vector<const ScannedFile*> forced_includes;
    /// Something that is not in view may define further macros.
    bool open = false;
    HeaderSetup headers;
};

/// Whether a compiler, a system header or the toolkit may define the name unseen.
bool may_be_predefined(std::string_view name);

/// The include guards that a header of the toolkit leaves defined, and by which helper headers such as the samples'
/// helper_cuda.h ask for it. They are separated by spaces.
std::string_view guards_defined_by(std::string_view header);

/// Makes each distinct Environment once. Thread-safe.
class Environments {
public:
    Environments(ScannedFiles& files, Words& words) : files_(files), words_(words) {}

    /// Without `system_known`, it is not known whether Windows or Linux does the build.
    const Environment& of(const CompileOptions& options, bool nvcc, const Configuration& configuration,
                          bool system_known);
    /// For a change of the files, which they point to. The macros stay, so that outlines which use them still fit.
    void forget_files() {
        environments_.clear();
        search_paths_.clear();
    }

private:
    MacroTable::Entry define(std::string_view text, bool certain);
    MacroTable::Entry predefined_as(std::string_view name);

    ScannedFiles& files_;
    Words& words_;
    OnceMap<std::string, Environment> environments_;
    OnceMap<std::string, std::unique_ptr<SearchPath>> search_paths_;
    OnceMap<std::string, std::optional<Macro>> macros_;
};

} // namespace cudagen::source
