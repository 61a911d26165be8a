#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/vcproj/tools.h"
#include "support/collections.h"
#include "support/files/paths.h"

namespace cudagen::vcproj {
namespace {

/// The rule in one of NVIDIA's tool files, which are installed with the toolkit or the SDK.
std::optional<CudaRule> installed_rule(std::string_view file_name) {
    const std::map<std::string, std::string> outputs{{"1", "cuda"}, {"2", "gpu"},   {"3", "cubin"},
                                                     {"4", "ptx"},  {"5", "cubin"}, {"6", "ptx"}};
    if (istarts_with(file_name, "NvCudaRuntimeApi"))
        return CudaRule{"Cudart Build Rule",
                        {},
                        {{"Runtime", "0"},
                         {"Optimization", "2"},
                         {"Warning", "3"},
                         {"TargetMachinePlatform", "0"},
                         {"Arch1", "10"},
                         {"Arch2", "20"}},
                        outputs};
    if (istarts_with(file_name, "NvCudaDriverApi"))
        return CudaRule{"Driver API Build Rule",
                        {},
                        {{"NvccCompilation", "0"}, {"Arch", "10"}},
                        {{"0", "cubin"}, {"1", "cubin"}, {"2", "ptx"}, {"3", "cubin"}, {"4", "ptx"}}};
    if (istarts_with(file_name, "Cuda."))
        return CudaRule{"CUDA Build Rule", {}, {{"Runtime", "0"}, {"Optimization", "2"}, {"Warning", "3"}}, outputs};
    return std::nullopt;
}

void read_outputs(const xml::Element& property, CudaRule& rule) {
    for (const xml::Element& value : property.children_of("Values")) {
        const std::string switches = value.attribute_string("Switch");
        for (const std::string_view word : split_words(switches))
            if (is_one_of(word, {"-cuda", "-gpu", "-cubin", "-ptx"}))
                rule.outputs[value.attribute_string("Value")] = word.substr(1);
    }
}

/// A rule in a project's own tool file counts if it has the properties of NVIDIA's.
std::optional<CudaRule> declared_rule(const xml::Element& declaration) {
    CudaRule rule{declaration.attribute_string("Name")};
    bool is_understood = false;
    for (const xml::Element& property : declaration.children_of("Properties")) {
        const std::string name = property.attribute_string("Name");
        std::string value = property.attribute_string("DefaultValue");
        if (value.empty() && property.name == "EnumProperty") value = "0";
        if (property.name != "StringProperty" && !value.empty()) rule.defaults.emplace_back(name, std::move(value));
        if (name != "NvccCompilation") continue;
        is_understood = true;
        read_outputs(property, rule);
    }
    return is_understood ? std::optional(std::move(rule)) : std::nullopt;
}

void read_tool_file(const SourceFile& file, BuildRules& rules) {
    const xml::Element root = xml::parse(file);
    for (const xml::Element& declaration : root.children_of("Rules")) {
        if (!icontains(declaration.attribute_string("FileExtensions"), ".cu")) continue;
        if (auto rule = declared_rule(declaration)) rules.cuda.push_back(std::move(*rule));
        else rules.has_other_rule = true;
    }
}

/// Only a name such as NvCudaRuntimeApi.v5.5.rules ties the project to a release.
msbuild::CudaImport import_of(const xml::Element& tool_file, const xml::Attribute& path, bool vendored) {
    msbuild::CudaImport import{.origin = {path.value_span, tool_file.span}, .vendored = vendored};
    const std::string_view name = paths::stem(text_of(path.value_span));
    if (const std::size_t at = ifind(name, ".v"); at != std::string_view::npos)
        import.version = {Version::parse(name.substr(at + 2)),
                          {path.span.file->span_of(name.substr(at + 2)), tool_file.span}};
    if (!import.version.value) import.unknown_because = msbuild::installed_toolkit_cause;
    return import;
}

} // namespace

const CudaRule* BuildRules::find(std::string_view tool_name) const {
    return first_where(cuda, [&](const CudaRule& rule) { return iequals(rule.name, tool_name); });
}

BuildRules read_build_rules(const xml::Element& project, FileCache& files) {
    BuildRules rules;
    for (const xml::Element& tool_file : project.children_of("ToolFiles")) {
        const xml::Attribute* own = tool_file.attribute("RelativePath");
        const xml::Attribute* path = own ? own : tool_file.attribute("FileName");
        if (path == nullptr) continue;
        const std::string resolved = paths::resolve(paths::parent(project.span.file->path()), path->string());
        const std::string_view name = paths::filename(resolved);
        const auto copy = own ? files.find_ignoring_case(resolved) : std::nullopt;
        const std::size_t before = rules.cuda.size();
        if (istarts_with(name, "NvCudaLinker")) rules.linker = tool_file.span;
        else if (copy) read_tool_file(files.load(*copy), rules);
        else if (auto rule = installed_rule(name)) rules.cuda.push_back(std::move(*rule));
        else rules.has_other_rule = rules.has_other_rule || !iequals(name, "masm.rules");
        for (std::size_t at = before; at < rules.cuda.size(); ++at)
            rules.cuda[at].brought_in_by = tool_file.span;
        if (!rules.import && rules.cuda.size() > before) rules.import = import_of(tool_file, *path, copy.has_value());
    }
    return rules;
}

} // namespace cudagen::vcproj
