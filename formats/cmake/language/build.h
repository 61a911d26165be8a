#pragma once

#include "formats/cmake/language/call.h"
#include "formats/cmake/language/policies.h"
#include "model/evaluation/table.h"
#include "model/model.h"

#include <deque>
#include <unordered_set>

/// What the commands of a project declare, before generator expressions and usage requirements are worked out.
namespace cudagen::cmake {

/// Properties that CMake keeps out of sight. No project uses such names.
namespace hidden {
/// What `add_definitions` got that is no definition.
inline constexpr std::string_view definition_flags = "<flags>";
/// A target or folder was exposed to code that could not be read; the value is unknown and names it.
inline constexpr std::string_view exposed = "<exposed>";
/// The targets of `add_dependencies`.
inline constexpr std::string_view ordered_after = "<after>";
/// The command lines of custom commands.
inline constexpr std::string_view build_steps = "<steps>";
/// FindCUDA runs a device link for the target.
inline constexpr std::string_view own_device_link = "<dlink>";
/// A folder has looked for the package CUDAToolkit, certainly or not.
inline constexpr std::string_view toolkit_package = "<toolkit>";
/// A global one, set once `find_package(CUDAToolkit)` has made the `CUDA::` targets.
inline constexpr std::string_view toolkit_targets = "<CUDAToolkit>";
} // namespace hidden

/// The unread code that may have changed these properties; empty if there is none.
inline std::string exposure_in(const Table& table) { return unknown_cause(table.text(hidden::exposed).str()); }

struct DeclaredTarget;

struct Directory {
    Directory(Journal& journal, Directory* above, Table* outer_scope, const Table& cache)
        : parent(above), variables(journal, outer_scope, &cache), properties(journal), source_properties(journal) {}

    Directory* parent;
    std::string source;
    std::string binary;
    /// Once the folder is done, only the variables that the build system depends on keep their final values.
    Table variables;
    Table properties;
    /// Under source_key().
    Table source_properties;
    /// Without the imported ones. Some may exist only on a side of a condition that has ended in an error.
    std::vector<DeclaredTarget*> targets;
    /// From `cmake_language(DEFER)`; the first argument is the command's name.
    std::deque<Call> deferred;

    [[nodiscard]] Truth has_cuda_language() const { return is_set(variables.find("CMAKE_CUDA_COMPILER_LOADED")); }
    /// Empty if it is not set. Unknown if it was set for a file whose name is not known.
    [[nodiscard]] const Text& source_property(std::string_view path, std::string_view property) const;

    static std::string source_key(std::string_view path, std::string_view property) {
        return std::string(property).append(" ").append(path);
    }
};

struct DeclaredTarget {
    explicit DeclaredTarget(Journal& journal) : properties(journal) {}

    std::string name;
    TargetKind kind = TargetKind::unknown;
    bool imported = false;
    Origin origin;
    Directory* directory = nullptr;
    Policies policies;
    Table properties;
    /// For Registry::is_present().
    std::string key;
    /// The unknown condition that it was declared under, if any.
    std::string doubt;

    /// For what CMake gives it by itself.
    [[nodiscard]] Origin default_origin() const { return Origin::build_default_at(origin.statement); }
    /// Also those that CMake computes, such as TYPE; nothing for one that is not set.
    [[nodiscard]] std::optional<Value> property(std::string_view wanted) const;
};

/// One run of nvcc that FindCUDA sets up.
struct WrappedSource {
    Text path;
    /// The target whose definitions and include folders it gets; empty for `cuda_compile` and its kin.
    std::string target;
    Text flags;
    Text host_flags;
    Text defines;
    Text include_folders;
};

struct Build {
    explicit Build(Journal& journal) : target_names(journal), properties(journal), written_files(journal) {}

    std::deque<Directory> directories;
    std::deque<DeclaredTarget> targets;
    Registry<DeclaredTarget> target_names;
    Table properties;
    /// What the project would write while it is configured, by path.
    Table written_files;
    /// The paths of the headers among them.
    std::vector<std::string> written_headers;
    /// The files that custom commands make, and those that they take.
    std::unordered_set<std::string> custom_outputs;
    std::unordered_set<std::string> custom_inputs;
    /// By the path of the file that nvcc makes.
    NameMap<WrappedSource> wrapped_sources;
    /// Whether something has looked for the toolkit. `toolkit` is settled from then on.
    bool uses_cuda = false;
    ToolkitUse toolkit;
    /// The project has loaded a FindCUDA.cmake of its own, which is not run.
    bool has_own_find_cuda = false;
    /// Policy CMP0091 at the first project(): a property chooses the C runtime, and the default flags do not.
    bool sets_c_runtime = false;

    /// More than one only where it is not known which declaration holds.
    [[nodiscard]] auto targets_named(std::string_view name) const { return target_names.find(name).candidates; }
};

} // namespace cudagen::cmake
