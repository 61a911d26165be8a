#pragma once

#include "model/compile_options.h"
#include "support/text/version.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

/// What the build would do, in the same terms for every build system. All paths are absolute and normalized.
namespace cudagen {

namespace source {
struct Unit;
}

struct BuildSystem;
struct Project;
struct Configuration;
struct Target;
struct Toolkit;

enum class Compiler {
    nvcc,
    host,
    /// A custom build step takes the file.
    custom,
    /// Listed, but not built.
    none,
};

struct Source {
    /// In its true letter case, where the file exists. Holds unknown markers if it is not known.
    std::string path;
    Compiler compiler = Compiler::none;
    /// Where the file is listed.
    Origin origin;
    /// False if it is built only under a condition that is not known.
    bool certain = true;
    /// Left out of this configuration on purpose; `compiler` is then `none`.
    bool excluded = false;
    /// Unknown for a file that the build generates or whose path is unknown.
    std::optional<bool> exists;
    /// Never null.
    std::shared_ptr<const CompileOptions> options;
    /// Unknown where the build system keeps object names apart by itself.
    Setting<std::string> object_file;

    // The source reader fills in the rest.

    /// Null if the file was not read.
    std::shared_ptr<const source::Unit> code;
    /// From `#pragma comment(lib)` in the file and in what it includes.
    List pragma_libraries;
};

enum class TargetKind {
    executable,
    shared_library,
    static_library,
    object_library,
    interface_library,
    utility,
    unknown
};

struct Dependency {
    const Project* project = nullptr;
    const Configuration* configuration = nullptr;
    const Target* target = nullptr;
    Origin origin;
    bool certain = true;
    /// False if it only orders the build.
    bool links = true;
};

struct Target {
    std::string name;
    TargetKind kind = TargetKind::unknown;
    /// Where it is declared.
    Origin origin;
    /// False if it exists only under a condition that is not known.
    bool certain = true;
    /// The folder that its relative paths start from.
    std::string folder;
    std::vector<Source> sources;
    /// What might add further sources; empty if nothing can.
    std::string sources_open_because;

    /// Link inputs as written ("cudart.lib", "CUDA::cublas", "-lcuda"), with what the build adds by default and
    /// what dependencies pass on. Targets of the workspace are in `dependencies` instead.
    List libraries;
    List library_folders;
    List link_arguments;
    /// Default libraries that the link is told to ignore; "*" for all of them.
    List ignored_libraries;
    /// Direct ones only.
    std::vector<Dependency> dependencies;
    /// Whether this target runs a device link over the relocatable objects that it sees.
    Setting<bool> device_link{false, {}};
    Setting<bool> position_independent{false, {}};
    /// The linker's own machine setting: 32, 64, or 0 if it has none.
    Setting<int> linker_bits{0, {}};
    /// The C runtime of the project-wide C++ settings, whether or not a file uses them.
    Setting<CRuntime> c_runtime{CRuntime::none, {}};
    /// Whether MFC is linked as a DLL (`md`), statically (`mt`) or not at all (`none`).
    Setting<CRuntime> mfc{CRuntime::none, {}};
    /// What nvcc is given where it runs the link; otherwise null.
    std::shared_ptr<const CompileOptions> nvcc_link_options;
    /// What nvcc is given where it neither compiles nor links: for a device link, or to list a source's headers.
    std::vector<std::shared_ptr<const CompileOptions>> other_nvcc_options;
    /// The command lines of its pre-build, post-build and custom steps, one entry a line.
    List build_steps;

    /// An executable or a shared library.
    [[nodiscard]] bool is_linked() const {
        return kind == TargetKind::executable || kind == TargetKind::shared_library;
    }
    [[nodiscard]] bool compiles_cuda() const;
};

/// The toolkit that a configuration is judged against.
struct ToolkitUse {
    enum class Basis { project, option, assumed };

    /// `--toolkit` if it is given, else what the project names, else the newest that accepts its toolset.
    Version version;
    Basis basis = Basis::assumed;
    /// The version that the project names, and where.
    Setting<Version> named;
    /// The named version is written out and needs that toolkit installed: it is neither computed nor vendored.
    bool pinned = false;
    /// What brings CUDA in: the import, or the command that enables the language.
    Origin origin;
    /// Toolkit folders and nvcc paths that the project sets.
    List paths;

    [[nodiscard]] bool is_assumed() const { return basis == Basis::assumed; }
    /// Null for a version that is not in the table.
    [[nodiscard]] const Toolkit* facts() const;
};

/// The PyTorch that an extension is judged against.
struct TorchUse {
    /// `--torch` if it is given, else what the project pins, else the newest.
    Version version;
    bool is_assumed = true;
    /// The CUDA version of the build that was named, or those of all the builds of the release.
    std::vector<Version> cuda_versions;
    /// The pin, or else what brings torch in.
    Origin origin;
};

/// The symbolic roots of the folders that PyTorch adds to a build.
inline constexpr std::string_view torch_root = "<TORCH>";
inline constexpr std::string_view python_headers = "<PYTHON_INCLUDE>";

enum class OperatingSystem { windows, gnu_linux };

/// Something that could not be checked.
struct Unchecked {
    /// A full phrase; where a definition would settle it, it ends with the `-D` to give.
    std::string reason;
};

/// What only one format knows of a configuration, for its own rules and its editor.
struct FormatFacts {
    virtual ~FormatFacts() = default;
};

/// A header that the build writes before it compiles, and whose text is known.
struct GeneratedHeader {
    std::string path;
    std::string text;
};

struct Configuration {
    /// "Debug|x64" or "Release|linux".
    std::string name;
    /// Where it is declared.
    Origin origin;
    OperatingSystem system = OperatingSystem::windows;
    /// 32 or 64; 0 for a platform that is not x86.
    int bits = 64;
    /// Whether the C++ code is optimised.
    Setting<bool> optimised;
    /// "v143"; empty where the project names none.
    Setting<std::string> toolset{std::string{}, {}};
    /// The exact _MSC_VER where the project pins one; otherwise 0.
    Setting<int> msvc_version{0, {}};
    /// It compiles CUDA, imports NVIDIA's integration or looks for the toolkit.
    bool uses_cuda = false;
    ToolkitUse toolkit;
    /// Only for an extension of PyTorch.
    std::optional<TorchUse> torch;
    std::vector<Target> targets;
    std::vector<Unchecked> unchecked;
    /// Resource, assembly, shader and interface files that are built; their texts are absolute paths.
    std::vector<Entry> other_files;
    std::vector<GeneratedHeader> generated_headers;
    /// The paths of the lists of headers, such as kernel.d, that an earlier build left and that this one reads.
    std::vector<std::string> dependency_files;
    /// May be null.
    std::shared_ptr<const FormatFacts> facts;

    [[nodiscard]] bool is_windows() const { return system == OperatingSystem::windows; }
};

struct Project {
    std::string path;
    /// Never null.
    const BuildSystem* build_system = nullptr;
    /// False if it was read only because another project refers to it; it then gets no findings of its own.
    bool requested = true;
    std::vector<Configuration> configurations;
    /// What the build tool must be given for the build that was read, such as GPU=1.
    std::vector<std::string> build_arguments;
};

/// Which configuration of a project a solution configuration picks.
struct SolutionMapping {
    const Project* project = nullptr;
    /// Null if the project has none of the mapped name.
    const Configuration* configuration = nullptr;
    bool builds = true;
    Origin origin;
};

struct SolutionConfiguration {
    std::string name;
    std::vector<SolutionMapping> mappings;
};

struct Solution {
    std::string path;
    /// False if it was read only to give a project its `$(SolutionDir)` and mapping.
    bool requested = true;
    std::vector<SolutionConfiguration> configurations;
};

/// A project that is not in the model.
struct ReadFailure {
    enum class Kind { unreadable, missing };

    Kind kind = Kind::unreadable;
    /// The project that could not be read, or the file that names a missing one.
    std::string project;
    Span where;
    std::string message;
    /// For a missing project: whether the solution or project that names it has to do with CUDA.
    bool concerns_cuda = true;
};

struct Workspace {
    /// All that could have been read.
    std::span<const BuildSystem* const> build_systems;
    /// Sorted by path. Held by pointer, since dependencies and solutions point at them.
    std::vector<std::unique_ptr<Project>> projects;
    std::vector<Solution> solutions;
    std::vector<ReadFailure> failures;
    /// What the user should know of how the input was read: folders left out, options switched on.
    std::vector<std::string> notices;
};

/// A target with what holds it.
struct PlacedTarget {
    const Project& project;
    const Configuration& configuration;
    const Target& target;
};

std::vector<PlacedTarget> all_targets(const Workspace& workspace);

/// A file of the host compiler's that does not get there through nvcc.
bool is_without_nvcc(const Source& source);

/// The target itself, then every static and object library whose objects reach its link, each once.
/// The first element has a null project and configuration.
std::vector<Dependency> link_members(const Target& target);
/// Whether one of a target's link members comes from a configuration that uses CUDA.
bool any_uses_cuda(std::span<const Dependency> members);
/// Whether it uses CUDA, or links with one that does.
bool concerns_cuda(const Configuration& configuration);

} // namespace cudagen
