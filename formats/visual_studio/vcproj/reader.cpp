#include "formats/visual_studio/vcproj/reader.h"
#include "formats/visual_studio/format.h"
#include "formats/visual_studio/msbuild/evaluation/defaults.h"
#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/evaluator.h"
#include "formats/visual_studio/msbuild/evaluation/expander.h"
#include "formats/visual_studio/msbuild/reader.h"
#include "formats/visual_studio/vcproj/tools.h"
#include "model/source_kind.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/limits.h"

#include <fmt/core.h>

namespace cudagen::vcproj {
namespace {

using msbuild::Table;

const xml::Element* file_configuration(const xml::Element& file, std::string_view name) {
    for (const xml::Element& child : file.children)
        if (child.name == "FileConfiguration" && iequals(child.attribute_string("Name"), name)) return &child;
    return nullptr;
}

/// Turns one configuration into an MSBuild evaluation.
class Translator {
public:
    Translator(msbuild::Evaluation& evaluation, const BuildRules& rules, const xml::Element& configuration)
        : evaluation_(evaluation), rules_(rules), configuration_(configuration),
          name_(configuration.attribute_string("Name")) {}

    void translate(const std::string& solution) {
        set_macros(solution);
        add_with_sheets(configuration_, 0);
        for (const xml::Element* layer : layers_)
            set_user_macros(*layer);
        for (const xml::Element* layer : layers_)
            apply_general_settings(*layer, evaluation_);
        set_target_macros();
        define_tools();
        if (const xml::Element* files = evaluation_.project.child("Files")) add_files(*files, false);
        add_references(solution);
    }

private:
    [[nodiscard]] msbuild::DefaultSetter defaults() const {
        return {evaluation_, Origin::build_default_at(configuration_.start_tag)};
    }

    [[nodiscard]] Text expanded(const xml::Attribute& attribute) const {
        return msbuild::expand_properties(attribute.value(), {evaluation_, evaluation_.file});
    }

    void set_macros(const std::string& solution) {
        msbuild::set_globals(evaluation_, msbuild::Globals::of(name_, solution));
        const xml::Element& project = evaluation_.project;
        if (const xml::Attribute* name = project.attribute("Name"))
            evaluation_.properties.set("ProjectName", {name->value(), name->origin()});
        // "9.00", or "9,00" where it was saved under another locale.
        if (const xml::Attribute* version = project.attribute("Version"); version && !version->string().empty())
            evaluation_.properties.set(
                "PlatformToolset",
                {{fmt::format("v{}0", version->string().front()), version->origin()}, version->origin()});
        msbuild::set_early_microsoft_properties(evaluation_, configuration_.start_tag);
        auto macros = defaults();
        for (const auto& [name, value] : {std::pair{"InputName", "%(Filename)"},
                                          {"InputExt", "%(Extension)"},
                                          {"InputFileName", "%(Filename)%(Extension)"},
                                          {"InputPath", "%(FullPath)"},
                                          {"InputDir", "%(RootDir)%(Directory)"},
                                          {"Inherit", ""},
                                          {"NoInherit", ""},
                                          {"IntDir", "$(ConfigurationName)"},
                                          {"OutDir", "$(SolutionDir)$(ConfigurationName)"}})
            macros.set(name, value);
        if (rules_.import) evaluation_.facts.cuda_imports.push_back(*rules_.import);
    }

    void set_target_macros() {
        auto macros = defaults();
        macros.set("TargetName", "$(ProjectName)");
        macros.set("TargetDir", "$([MSBuild]::NormalizeDirectory($(OutDir)))");
    }

    /// Sheets come before what inherits them, so that later layers win.
    void add_with_sheets(const xml::Element& element, int depth) {
        if (depth > limits::nesting_depth)
            throw InputError(element.start_tag,
                             fmt::format("property sheets are nested more than {} deep", limits::nesting_depth));
        if (const xml::Attribute* sheets = element.attribute("InheritedPropertySheets"))
            for (const Text& path : expanded(*sheets).split(';'))
                add_sheet(path, *sheets, depth);
        layers_.push_back(&element);
    }

    void add_sheet(const Text& path, const xml::Attribute& named_in, int depth) {
        if (msbuild::is_microsoft_path(path.str())) return;
        FileCache& files = evaluation_.session.files;
        const std::string resolved = paths::resolve(paths::parent(named_in.span.file->path()), path.str());
        if (const auto found = path.known() ? files.find_ignoring_case(resolved) : std::nullopt) {
            const SourceFile& file = files.load(*found);
            if (sheets_.insert(&file).second)
                add_with_sheets(evaluation_.session.documents.get(&file, [&] { return xml::parse(file); }), depth + 1);
            return;
        }
        const std::string name = readable(paths::filename(path.str()));
        add_unique(evaluation_.unchecked,
                   path.known() ? fmt::format("the property sheet {} was not found", name)
                                : msbuild::depends_on("the property sheet " + name, unknown_cause(path.str())));
        missing_sheet_ = {named_in.span, "the missing property sheet " + name};
    }

    void set_user_macros(const xml::Element& sheet) {
        for (const xml::Element& macro : sheet.children) {
            const xml::Attribute* name = macro.attribute("Name");
            const xml::Attribute* value = macro.attribute("Value");
            if (macro.name == "UserMacro" && name != nullptr && value != nullptr)
                evaluation_.properties.set(text_of(name->value_span), {expanded(*value), value->origin()});
        }
    }

    void define_tools() {
        auto definitions = defaults();
        definitions.define("ClCompile", "RuntimeLibrary", "MultiThreaded");
        definitions.define("ClCompile", "Optimization", "MaxSpeed");
        definitions.define("ClCompile", "ObjectFileName", "$(IntDir)/");
        if (rules_.linker)
            msbuild::DefaultSetter(evaluation_, Origin::toolkit_default_at(rules_.linker))
                .define("CudaLink", "PerformDeviceLink", "true");
        if (missing_sheet_)
            msbuild::doubt_definitions(evaluation_, missing_sheet_->first, missing_sheet_->second, true);
        for (const CudaRule& rule : rules_.cuda) {
            Table& metadata = of_rule_[&rule];
            apply_rule_defaults(rule, evaluation_, metadata);
            // What the missing sheet may have set.
            for (const auto& [name, value] : evaluation_.definitions["CudaCompile"])
                metadata[name] = value;
        }
        for (const xml::Element* layer : layers_)
            for (const xml::Element& tool : layer->children)
                define_tool(tool);
        if (rules_.cuda.empty()) return;
        Table& definition = evaluation_.definitions["CudaCompile"] = of_rule_[&rules_.cuda.front()];
        finish_cuda_settings(rules_.cuda.front(), definition);
    }

    void define_tool(const xml::Element& tool) {
        const std::string name = tool.attribute_string("Name");
        if (const CudaRule* rule = rules_.find(name)) {
            apply_tool(tool, "CudaCompile", rule, evaluation_, of_rule_[rule]);
        } else if (const std::string_view type = item_type_of(name); !type.empty()) {
            apply_tool(tool, type, nullptr, evaluation_,
                       evaluation_.definitions[type == "CustomBuild" ? "CustomBuildStep" : type]);
        }
    }

    void add_files(const xml::Element& folder, bool excluded) {
        for (const xml::Element& element : folder.children) {
            if (!is_one_of(element.name, {"File", "Filter"})) continue;
            const xml::Element* own = file_configuration(element, name_);
            const bool is_excluded = excluded || (own && iequals(own->attribute_string("ExcludedFromBuild"), "true"));
            if (element.attribute("RelativePath") != nullptr)
                add_file(element, own ? own->child("Tool") : nullptr, is_excluded);
            add_files(element, is_excluded);
        }
    }

    [[nodiscard]] std::string_view type_by_extension(std::string_view path) const {
        const std::string_view extension = paths::extension(path);
        if (source_kind(path) == SourceKind::host) return "ClCompile";
        if (is_one_of_ignoring_case(extension, {".lib", ".obj"})) return "Library";
        if (iequals(extension, ".rc")) return "ResourceCompile";
        if (!is_cuda_source(path)) return "None";
        return !rules_.cuda.empty() ? "CudaCompile" : rules_.has_other_rule ? "CustomBuild" : "None";
    }

    [[nodiscard]] std::string_view type_of(std::string_view path, const xml::Element* tool) const {
        const std::string name = tool ? tool->attribute_string("Name") : "";
        const std::string_view type = item_type_of(name);
        if (rules_.find(name) != nullptr) return "CudaCompile";
        if (type == "CustomBuild") return tool->attribute_string("CommandLine").empty() ? "None" : type;
        if (type == "ClCompile") return type;
        return name.empty() || name.starts_with("VC") ? type_by_extension(path) : "CustomBuild";
    }

    void add_file(const xml::Element& file, const xml::Element* tool, bool excluded) {
        const xml::Attribute& written = *file.attribute("RelativePath");
        const Text path = expanded(written);
        msbuild::Item item{.type = type_of(path.str(), tool),
                           .identity = path.str(),
                           .path = path.known() ? paths::resolve(evaluation_.folder, path.str()) : path.str(),
                           .origin = {written.value_span, file.span}};
        const CudaRule* rule = tool ? rules_.find(tool->attribute_string("Name")) : nullptr;
        if (tool != nullptr && (tool->attributes.size() > 1 || (rule != nullptr && rule != &rules_.cuda.front()))) {
            item.metadata = rule ? of_rule_[rule] : evaluation_.definitions[item.type];
            apply_tool(*tool, item.type, rule, evaluation_, item.metadata);
            if (rule != nullptr) finish_own_cuda_settings(*rule, item.metadata);
            for (const auto& [name, value] : item.metadata)
                evaluation_.spend(sizeof(value) + value.text.size(), file.start_tag);
        }
        if (excluded) item.metadata["ExcludedFromBuild"] = {{"true", item.origin}, item.origin};
        evaluation_.items.push_back(std::move(item));
    }

    /// The definition of CudaCompile is the first rule's, which must not show through a file of another rule.
    void finish_own_cuda_settings(const CudaRule& rule, Table& metadata) {
        finish_cuda_settings(rule, metadata);
        const Origin origin = Origin::toolkit_default_at(rule.brought_in_by);
        for (const auto& [name, value] : evaluation_.definitions["CudaCompile"])
            metadata.try_emplace(name, msbuild::Value{{}, origin});
    }

    /// Their paths start from the solution.
    void add_references(const std::string& solution) {
        if (solution.empty()) return;
        for (const xml::Element& reference : evaluation_.project.children_of("References"))
            if (const xml::Attribute* path = reference.attribute("RelativePathToProject"))
                if (auto found = evaluation_.session.files.find_ignoring_case(
                        paths::resolve(paths::parent(solution), path->string())))
                    evaluation_.items.push_back({.type = "ProjectReference",
                                                 .path = std::move(*found),
                                                 .origin = {path->value_span, reference.span}});
    }

    msbuild::Evaluation& evaluation_;
    const BuildRules& rules_;
    const xml::Element& configuration_;
    std::string name_;
    /// The property sheets, then the configuration itself.
    std::vector<const xml::Element*> layers_;
    std::unordered_set<const SourceFile*> sheets_;
    std::optional<std::pair<Span, msbuild::Doubt>> missing_sheet_;
    std::unordered_map<const CudaRule*, Table> of_rule_;
};

} // namespace

msbuild::ReadProject read_project(const msbuild::ProjectRequest& request, msbuild::Session& session) {
    const xml::Element root = xml::parse(session.files.load(request.path));
    const xml::Element* configurations = root.child("Configurations");
    if (root.name != "VisualStudioProject" || configurations == nullptr)
        throw InputError(root.start_tag, "this is no <VisualStudioProject> with <Configurations>");
    msbuild::limit_configurations(configurations->children.size(), configurations->start_tag);
    const BuildRules rules = read_build_rules(root, session.files);
    msbuild::ReadProject read{std::make_unique<Project>(Project{request.path, &format(), request.requested})};
    for (const xml::Element& configuration : configurations->children) {
        const xml::Attribute* name = configuration.attribute("Name");
        if (name == nullptr || (request.requested && !session.options.selects(name->string()))) continue;
        msbuild::Evaluation evaluation(session, root);
        Translator(evaluation, rules, configuration).translate(request.solution);
        read.add_configuration(evaluation, name->string(), name->origin());
    }
    return read;
}

} // namespace cudagen::vcproj
