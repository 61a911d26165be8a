#pragma once

#include "model/origin.h"

#include <string>

namespace cudagen {

struct Project;
struct Configuration;
struct Target;
struct Source;

/// A change to the build, said without reference to a file format. The editors turn it into byte edits.
struct Intent {
    enum class Action {
        /// Give a single-valued setting `value`.
        set,
        /// Add `value` to a list.
        append,
        /// Take `old_value`, written at `at`, out of a list, or drop a single-valued setting.
        remove,
        /// Put `value` in the place of the list entry `old_value`, written at `at`.
        replace,
        /// Mend the statement at `at`, for all who use it. Unless the subject says otherwise, `value` takes the place
        /// of the part `old_value` there, or of all of `at.span` if that is empty.
        correct,
    };

    /// Each with the form of its values.
    enum class Subject {
        /// The text of a source file at `at.span`: `value` goes there as it is. An empty span inserts.
        /// Line feeds in `value` become the file's own line ends.
        text,
        /// A bare name, "cudart_static". `old_value` is the entry as written.
        libraries,
        /// A path; one under toolkit_root() is written the build system's way.
        library_folders,
        include_folders,
        /// "NAME" or "NAME=VALUE".
        defines,
        /// One argument for nvcc.
        nvcc_arguments,
        /// One argument for the host compiler, passed through nvcc.
        host_arguments,
        /// "86" for machine code and PTX, "sm_86" or "compute_86" for one of them. What is appended to a default
        /// takes its place. `old_value` is the code ("sm_30").
        architectures,
        /// "MT", "MTd", "MD" or "MDd", for the files that nvcc compiles.
        cuda_c_runtime,
        /// "32" or "64".
        cuda_bits,
        linker_bits,
        /// "true" or "false", these four.
        relocatable,
        device_link,
        device_debug,
        position_independent,
        /// "17", for the files that nvcc compiles.
        cuda_standard,
        /// "12.4". `set` changes the version at `at`. `replace` changes it wherever the configuration's files name
        /// `old_value`, or any version if that is empty.
        toolkit,
        /// "v143". `replace` also moves the compiler version and Windows SDK that came with the old one.
        toolset,
        /// "nvcc", for `source`.
        compiler,
        /// Give `source` an object file of its own; `value` is a file name that is unique in the target.
        object_file,
        /// `remove` drops this configuration. `set` makes the solution's mapping at `at` pick `value`,
        /// "Release|x64", instead.
        configuration,
        /// Bring CUDA in: the imports that are lacking, or the CMake language. `value` is the version.
        /// `correct` brings in the toolkit's libraries for the statement at `at`.
        cuda_support,
        /// `append` adds the file at this absolute path. A .cu is built only in the configurations that ask for it.
        sources,

        // The rest is only for `correct`.

        build_steps,
        /// The version in a path that leads into a toolkit.
        toolkit_paths,
        /// A setting that only this format has.
        format_setting,
        /// The statements at `at` move to where they take effect.
        order,
        /// The statement sets the variable `value` in place of `old_value`.
        variable,
        /// The statement gives the variable `value` one string of flags in place of a list.
        flag_string,
        /// The build's own support for CUDA takes the place of the add-on that the statement loads.
        cuda_language,
    };

    Action action = Action::set;
    Subject subject = Subject::text;
    std::string value;
    std::string old_value;
    /// Where the present value came from.
    Origin at;

    // The scope. The linter fills in project and configuration; a null source means all of the target's.
    const Target* target = nullptr;
    const Source* source = nullptr;
    const Project* project = nullptr;
    const Configuration* configuration = nullptr;

    static Intent correction(Subject subject, const Origin& at, std::string value = {}, std::string old_value = {}) {
        return {Action::correct, subject, std::move(value), std::move(old_value), at};
    }
    static Intent replace_text(const Span& span, std::string text) {
        return {.action = Action::replace, .value = std::move(text), .at = Origin::at(span)};
    }
};

/// The intent to make a file. It does nothing where the file is there with that text, and fails where it has another.
inline Intent create_file(std::string path, std::string text) {
    return {.action = Intent::Action::append, .value = std::move(text), .old_value = std::move(path)};
}

inline bool creates_file(const Intent& intent) {
    return intent.subject == Intent::Subject::text && intent.action == Intent::Action::append;
}

} // namespace cudagen
