#pragma once

#include "generator/cmake/script.h"
#include "model/model.h"

#include <compare>
#include <set>
#include <string>
#include <vector>

/// A target in CMake's terms. All values are CMake text: escaped, but not yet quoted.
namespace cudagen::generator {

/// One value that a target is compiled or linked with.
struct Usage {
    enum class Kind { include_folder, define, option, library_folder, library, link_option };
    /// The `if()` that it stands in.
    enum class Guard { none, windows, msvc };

    Kind kind = Kind::option;
    std::string value;
    Guard guard = Guard::none;

    auto operator<=>(const Usage&) const = default;
};

struct ScopedUsage {
    Usage usage;
    /// Generator expressions that all have to hold.
    std::vector<std::string> conditions;
    /// The files that it is for; none for the whole target.
    std::vector<std::string> files;
};

/// A .cu file that is compiled to PTX or another form that the program loads at run time.
struct LoadedKernel {
    std::string source;
    std::string output;
    std::vector<std::string> arguments;
};

struct ConvertedSource {
    std::string path;
    /// A generator expression; empty if every configuration builds it.
    std::string condition;
    /// Where the extension would give another language.
    std::string language;
};

struct ConvertedTarget {
    std::string name;
    TargetKind kind = TargetKind::executable;
    /// The folder of the CMakeLists.txt that declares it; absolute.
    std::string folder;
    std::vector<ConvertedSource> sources;
    std::vector<LoadedKernel> loaded_kernels;
    std::vector<ScopedUsage> usages;
    /// As for CUDA_ARCHITECTURES; empty where the project leaves them to the toolkit.
    std::vector<std::string> architectures;
    /// Each "NAME VALUE".
    std::vector<std::string> properties;
    /// Targets that are only built first.
    std::vector<std::string> built_after;
    std::vector<std::string> left_behind;

    // What it needs of the top-level file.

    std::vector<std::string> languages;
    std::vector<std::string> packages;
    /// Toolkit libraries that have to be searched for, each into the variable NAME_LIBRARY.
    std::vector<std::string> searched_libraries;
    /// Variables that the old build took from the environment.
    std::vector<std::string> variables;
    int cuda_standard = 0;
};

/// `shared_files` are those that another target of the same CMakeLists.txt builds too, and whose own settings must
/// therefore name this target.
void write_converted_target(CMakeScript& script, const ConvertedTarget& target,
                            const std::set<std::string>& shared_files);

} // namespace cudagen::generator
