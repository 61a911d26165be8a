#pragma once

#include "formats/visual_studio/msbuild/evaluation/evaluation.h"

#include <map>

/// Translates build rules and `<Tool>` attributes into MSBuild's metadata, much as Visual Studio's upgrade does, so
/// that one code builds the model for both formats. Every value keeps its place in the .vcproj.
namespace cudagen::vcproj {

/// A custom build rule that runs nvcc.
struct CudaRule {
    /// As `<Tool Name>` gives it.
    std::string name;
    /// The ToolFile element.
    Span brought_in_by;
    /// Attributes and their values where the project gives none. Runtime and the architectures are unknown if the
    /// rule is not, and are then absent here.
    std::vector<std::pair<std::string, std::string>> defaults;
    /// For each number of NvccCompilation that makes no object file: "ptx", "cubin" and so on.
    std::map<std::string, std::string> outputs;
};

/// What the ToolFiles of a project bring.
struct BuildRules {
    /// The first one takes the .cu files that name no tool.
    std::vector<CudaRule> cuda;
    /// The first tool file that has a CUDA rule.
    std::optional<msbuild::CudaImport> import;
    /// The tool file with the device link; null if there is none.
    Span linker;
    /// Whether a rule of the project's own, which is not understood here, may take the .cu files.
    bool has_other_rule = false;

    [[nodiscard]] const CudaRule* find(std::string_view tool_name) const;
};

BuildRules read_build_rules(const xml::Element& project, FileCache& files);

/// The item type of one of Visual Studio's own tools; empty for one that does not bear on the model.
std::string_view item_type_of(std::string_view tool_name);

/// Lays a tool's attributes over the metadata, so that lists inherit what is there. `rule` is for CudaCompile.
void apply_tool(const xml::Element& tool, std::string_view type, const CudaRule* rule, msbuild::Evaluation& evaluation,
                msbuild::Table& metadata);
/// The same for the attributes of a Configuration or a property sheet, which become properties.
void apply_general_settings(const xml::Element& element, msbuild::Evaluation& evaluation);

void apply_rule_defaults(const CudaRule& rule, msbuild::Evaluation& evaluation, msbuild::Table& metadata);
/// Call last for a CUDA rule: turns Arch1 to Arch3 into CodeGeneration, and joins the two kinds of extra options.
void finish_cuda_settings(const CudaRule& rule, msbuild::Table& metadata);

} // namespace cudagen::vcproj
