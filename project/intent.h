#pragma once

#include "project/origin.h"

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
    };

    /// Each with the form of its values.
    enum class Subject {
        /// The file's text at `at.span`, whatever the format: `value` goes there as it is. An empty span inserts.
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
        /// takes its place. `old_value` is the code ("sm_30"); a malformed entry is replaced as text.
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
        /// "12.4".
        toolkit,
        /// "v143".
        toolset,
        /// "nvcc", for `source`.
        compiler,
        /// Give `source` an object file of its own; `value` is a file name that is unique in the target.
        object_file,
        /// `remove` drops this configuration. `set` makes the solution's mapping at `at` pick `value`,
        /// "Release|x64", instead.
        configuration,
        /// Bring CUDA in: the imports that are lacking, or the CMake language. `value` is the version.
        cuda_support,
        /// `append` adds the file at this absolute path. A .cu is built only in the configurations that ask for it.
        sources,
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

    static Intent replace_text(const Span& span, std::string text) {
        return {.action = Action::replace, .value = std::move(text), .at = Origin::at(span)};
    }
};

} // namespace cudagen
