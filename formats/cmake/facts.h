#pragma once

#include "formats/cmake/syntax/queries.h"
#include "model/model.h"

#include <string>
#include <vector>

namespace cudagen::cmake {

/// CMake 4 refuses projects that ask for the behaviour of an older one.
inline constexpr Version oldest_supported_policies{3, 5};

/// A `cmake_minimum_required` command. The origin's span is its version argument.
struct MinimumVersion {
    Version version;
    /// The release whose policies it asks for: the upper end of `3.18...3.30`, or else `version`.
    Version policies;
    Origin origin;
};

/// The first use of something that has to do with CUDA, outside any test of CMake's version.
struct FeatureUse {
    /// "the CUDA language", "find_package(CUDAToolkit)", a compile feature, the name of a variable or a property, or
    /// such a name and one of its values: "CUDA_STANDARD 17".
    std::string feature;
    Origin origin;
};

/// A default for CMAKE_CUDA_ARCHITECTURES that did not apply, because enabling CUDA had set the variable.
struct LateDefault {
    /// The `set` command.
    Span assignment;
    /// The `if` block around it, or the `set(… CACHE …)` itself.
    Span block;
};

struct EmptyArchitectures {
    /// Empty for the variable at the moment that CUDA is enabled.
    std::string target;
    /// The empty value. For a target that never got one, a default at the target.
    Origin origin;
};

struct FindCudaUse {
    /// The span is the word `CUDA`.
    Origin origin;
    /// Policy CMP0146 is NEW there, so CMake does not find the module.
    bool removed = false;
    bool required = false;
};

/// An assignment to a variable that only FindCUDA reads.
struct FindCudaVariable {
    std::string name;
    /// The span is the variable's name.
    Origin origin;
    /// Its value is one string of flags, not a list.
    bool holds_command_line = false;
    /// It is given nothing but false constants.
    bool is_off = false;
};

/// A `CUDA::` target that is linked where no `find_package(CUDAToolkit)` has declared it.
struct UnknownToolkitTarget {
    std::string name;
    /// Of the name, or of the imported target that brings it.
    Origin origin;
};

/// An entry of a target's compile options for CUDA that CMake leaves out, because it has passed the same one already.
struct DroppedOption {
    std::string target;
    Entry option;
    /// The entry that follows it, which is passed.
    Entry next;
};

/// A variable for nvcc's command line that holds a list, and so a semicolon.
struct FlagList {
    std::string variable;
    /// Of the semicolon, or of what follows it.
    Origin origin;
};

/// What only a CMake project has. Except where noted, nothing here depends on an unknown condition.
struct Facts : FormatFacts {
    /// The files that were run. Each has been parsed without an error.
    std::vector<const SourceFile*> scripts;
    /// The project also runs code that could not be read.
    bool has_unread_code = false;
    /// In the order of evaluation, so the top folder's comes first.
    std::vector<MinimumVersion> minimum_versions;
    /// The top folder's first `project` command; a null span if it has none.
    Span project;
    /// The command that first enables the CUDA language, certainly or not; a null span if none does.
    Span cuda_language;
    /// The first `find_package(CUDAToolkit)`, likewise.
    Span cuda_toolkit_package;
    /// Some file is compiled by `cuda_add_library` or its kin, certainly or not.
    bool compiles_with_find_cuda = false;
    /// CUDA_LINK_LIBRARIES_KEYWORD was set for one of them.
    bool find_cuda_links_with_keyword = false;

    std::vector<FeatureUse> features;
    std::vector<LateDefault> late_defaults;
    std::vector<EmptyArchitectures> empty_architectures;
    /// Not those that load the project's own copy of the module.
    std::vector<FindCudaUse> find_cuda_uses;
    std::vector<FindCudaVariable> find_cuda_variables;
    std::vector<UnknownToolkitTarget> unknown_toolkit_targets;
    std::vector<FlagList> flag_lists;
    std::vector<DroppedOption> dropped_options;
    /// What `cuda_select_nvcc_arch_flags` is given and does not know.
    std::vector<Entry> refused_architecture_names;
};

/// Null for a configuration of another format.
inline const Facts* facts_of(const Configuration& configuration) {
    return dynamic_cast<const Facts*>(configuration.facts.get());
}

} // namespace cudagen::cmake
