#pragma once

#include "formats/cmake/generate/link_graph.h"

namespace cudagen::cmake {

/// Works out how the sources of one target are compiled.
class Compilation {
public:
    Compilation(Interpreter& interpreter, LinkGraph& graph, const DeclaredTarget& target);

    /// What the target uses while it compiles.
    [[nodiscard]] const LinkItems& usage() const { return usage_; }
    /// `language` is C, CXX or CUDA. Files without properties of their own share one object.
    std::shared_ptr<const CompileOptions> options(std::string_view language, const std::string& path);
    std::shared_ptr<const CompileOptions> options(const WrappedSource& wrapped);

private:
    /// The properties of one source file, with their generator expressions evaluated.
    struct OwnProperties {
        Text flags;
        Text options;
        Text defines;
        Text include_folders;
    };

    [[nodiscard]] Text evaluated(const Text& text, std::string_view language) const;
    [[nodiscard]] Origin default_origin() const { return target_.default_origin(); }
    CompileOptions make(std::string_view language, const OwnProperties& own);
    void add_preprocessor_settings(std::string_view language, CompileOptions& options);
    List flags(std::string_view language, const OwnProperties& own);
    Setting<int> standard(std::string_view language);
    [[nodiscard]] Text c_runtime_flag(std::string_view language) const;
    void add_cuda_settings(CompileOptions& options) const;
    void apply(const List& flags, bool for_nvcc, CompileOptions& options) const;
    void open_if_exposed(CompileOptions& options) const;

    Interpreter& interpreter_;
    LinkGraph& graph_;
    const DeclaredTarget& target_;
    const Directory& directory_;
    const Toolkit& toolkit_;
    bool windows_;
    LinkItems usage_;
    /// By the language and the characters of all that is the file's own.
    NameMap<std::shared_ptr<const CompileOptions>> made_;
};

/// A property that is on or off.
Setting<bool> switch_of(const DeclaredTarget& target, std::string_view property);
/// What CUDA_RUNTIME_LIBRARY chooses.
Setting<CudaRuntime> cuda_runtime_of(Interpreter& interpreter, const DeclaredTarget& target);
/// The variable `name` of a folder followed by its variant for the build type, as CMAKE_CXX_FLAGS_RELEASE.
Text flags_with_build_type(const Directory& directory, const std::string& name);

/// Adds each entry once. A certain one replaces a possible one with the same text.
void add_distinct(List& list, const std::vector<Item>& items);
/// The same for folders, which may be relative to `base`.
void add_folders(List& list, std::vector<Item> folders, const std::string& base);

} // namespace cudagen::cmake
