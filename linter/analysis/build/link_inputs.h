#pragma once

#include "model/intent.h"
#include "model/model.h"

namespace cudagen {

struct LinkedLibrary {
    /// As library_name() gives it.
    std::string name;
    const Entry* entry = nullptr;
    bool certain = true;

    /// Whether the linker has to search its folders for it.
    [[nodiscard]] bool is_searched_for() const;
    /// Whether it is certainly linked, is one of the toolkit's, and has to be searched for.
    [[nodiscard]] bool needs_toolkit_folder() const;
    /// Such as CUDA::cublas, which brings its folder and the libraries that it depends on.
    [[nodiscard]] bool is_toolkit_target() const { return entry->text.starts_with("CUDA::"); }
};

/// An object file that reaches a link.
struct LinkedObject {
    Dependency member;
    const Source* source = nullptr;

    [[nodiscard]] const CompileOptions& options() const { return *source->options; }
    [[nodiscard]] bool is_cuda() const { return source->compiler == Compiler::nvcc; }
    [[nodiscard]] std::string_view file_name() const;
    /// Whether it is seen to end up in the target. The linker takes an object from a static library only for a symbol
    /// that is asked for.
    [[nodiscard]] bool is_pulled_into(const Target& target) const;
    /// The intent, scoped to the target that compiles this object, which may be another project's.
    [[nodiscard]] Intent scoped(Intent intent) const;
};

/// Everything that one link is given: by the target, by its static libraries, and by their sources' pragmas.
/// A static or object library has no link, and gets only its own.
struct LinkInputs {
    std::vector<LinkedLibrary> libraries;
    /// What might add further libraries; empty if nothing can.
    std::string open_because;
    /// Certain ones only, the target's own first.
    std::vector<LinkedObject> objects;

    explicit LinkInputs(const Target& target);
};

/// Whether the folder is one of a toolkit's, by its symbolic root or its usual place.
bool is_toolkit_folder(const Entry& folder);
/// The toolkit's library folder for this configuration, for a fix to add.
std::string toolkit_library_folder(const Configuration& configuration);

/// What the user meets where a link lacks a function. `windows_error` is such as "LNK2019".
std::string undefined_symbol_failure(const Configuration& configuration, const std::string& windows_error);
/// What the user meets where the linker does not find a library.
std::string missing_library_failure(const Configuration& configuration, const LinkedLibrary& library);

} // namespace cudagen
