#pragma once

#include "formats/visual_studio/msbuild/evaluation/evaluation.h"

/// Models of the files that come with Visual C++ and with the toolkit, which need not be on this machine.
/// `import` is the Import element that brings the file in.
namespace cudagen::msbuild {

/// Sets values the way a .props file does, from expressions in MSBuild's own syntax.
class DefaultSetter {
public:
    DefaultSetter(Evaluation& evaluation, const Origin& origin) : evaluation_(evaluation), origin_(origin) {}

    /// A property's present value, escaped; empty if it has none.
    [[nodiscard]] std::string_view operator[](std::string_view name) const;
    void set(std::string_view name, std::string_view expression);
    void set_if_empty(std::string_view name, std::string_view expression);
    void end_with_slash(std::string_view name);

    void define(std::string_view type, std::string_view name, std::string_view expression);
    void define_if_empty(std::string_view type, std::string_view name, std::string_view expression);

private:
    [[nodiscard]] Value value_of(std::string_view expression, std::string_view type) const;

    Evaluation& evaluation_;
    Origin origin_;
};

/// Microsoft.Cpp.Default.props, Microsoft.Cpp.props and Microsoft.Cpp.targets.
void set_early_microsoft_properties(Evaluation& evaluation, const Span& import);
void set_microsoft_properties(Evaluation& evaluation, const Span& import);
void set_late_microsoft_properties(Evaluation& evaluation, const Span& import);
void define_microsoft_defaults(Evaluation& evaluation, const Span& import);

/// Recognises one of NVIDIA's two files by its name, whatever its folder. `path` is expanded and unescaped.
std::optional<CudaImport> cuda_import_by_name(const Text& path, const xml::Element& import);
/// Recognises a renamed copy of one by what it holds.
std::optional<CudaImport> cuda_import_by_content(const Script& script, const xml::Element& import);

/// `CUDA X.Y.props`.
void set_nvidia_properties(Evaluation& evaluation, const CudaImport& import);
/// Adds the settings that it overwrites to the evaluation's lost settings.
void define_nvidia_defaults(Evaluation& evaluation, const CudaImport& import);

/// A file that could not be read may have added to any list. One that `sets_values`, as a .props file does, may
/// also have changed single settings.
void doubt_properties(Evaluation& evaluation, const Span& import, const Doubt& doubt);
void doubt_definitions(Evaluation& evaluation, const Span& import, const Doubt& doubt, bool sets_values);
/// Targets are not run, so the items and metadata that one would change become unknown.
void doubt_what_target_changes(Evaluation& evaluation, const xml::Element& target);

} // namespace cudagen::msbuild
