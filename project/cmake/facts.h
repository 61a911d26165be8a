#pragma once

#include "project/origin.h"
#include "support/version.h"

#include <string>
#include <vector>

namespace cudagen::cmake {

/// A `cmake_minimum_required` command. The origin's span is its version argument.
struct MinimumVersion {
    Version version;
    /// The release whose policies it asks for: the upper end of `3.18...3.30`, or else `version`.
    Version policies;
    Origin origin;
};

/// The use of something that older releases of CMake lack, outside any test of CMake's version.
struct FeatureUse {
    std::string feature;
    Version since;
    Span where;
};

/// A default for CMAKE_CUDA_ARCHITECTURES that did not apply, because enabling CUDA had set the variable.
struct LateDefault {
    /// The `set` command.
    Span assignment;
    /// The `if` block around it, or the `set(… CACHE …)` itself.
    Span block;
    /// The block can go right before Facts::cuda_language and mean the same there.
    bool movable = false;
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

/// An assignment to a variable that only FindCUDA reads, which the project does not pass on itself.
struct FindCudaVariable {
    std::string name;
    /// The span is the variable's name.
    Origin origin;
    /// Its value is one string of flags, not a list.
    bool holds_command_line = false;
};

/// A `CUDA::` target that is linked where no `find_package(CUDAToolkit)` has declared it.
struct UnknownToolkitTarget {
    std::string name;
    Origin origin;
};

/// A variable for nvcc's command line that holds a list, and so a semicolon.
struct FlagList {
    std::string variable;
    /// Of the semicolon, or of what follows it.
    Origin origin;
};

/// What only a CMake project has. Except where noted, nothing here depends on an unknown condition.
struct Facts {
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
    /// Cache variables that were switched on to reach the CUDA code.
    std::vector<std::string> switched_on;

    std::vector<FeatureUse> features;
    std::vector<LateDefault> late_defaults;
    std::vector<EmptyArchitectures> empty_architectures;
    /// Not those that load the project's own copy of the module.
    std::vector<FindCudaUse> find_cuda_uses;
    std::vector<FindCudaVariable> find_cuda_variables;
    std::vector<UnknownToolkitTarget> unknown_toolkit_targets;
    std::vector<FlagList> flag_lists;
};

} // namespace cudagen::cmake
