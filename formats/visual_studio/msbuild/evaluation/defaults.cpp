#include "formats/visual_studio/msbuild/evaluation/defaults.h"

#include "formats/visual_studio/msbuild/evaluation/expander.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"

#include <algorithm>

namespace cudagen::msbuild {
namespace {

void append_unknown(Table& table, std::string_view name, const Text& unknown) {
    Value& value = table.try_emplace(name, Value{{}, unknown.origin()}).first->second;
    value.text.append(name.ends_with("Options") ? " " : ";", unknown.origin()) += unknown;
}

bool runs_after_compiling(const xml::Element& target) {
    const std::string after = target.attribute_string("AfterTargets");
    const auto is_late = [](std::string_view name) {
        return is_one_of_ignoring_case(name,
                                       {"Build", "AfterBuild", "Link", "Lib", "PostBuildEvent", "Clean", "AfterClean"});
    };
    if (target.attribute("BeforeTargets") != nullptr) return false;
    if (after.empty()) return is_one_of_ignoring_case(target.attribute_string("Name"), {"AfterBuild", "AfterClean"});
    return std::ranges::all_of(split_words(after, ";"), is_late);
}

} // namespace

std::string_view DefaultSetter::operator[](std::string_view name) const {
    const Value* value = evaluation_.properties.find(name);
    return value ? std::string_view(value->text.str()) : std::string_view();
}

Value DefaultSetter::value_of(std::string_view expression, std::string_view type) const {
    return {expand({expression, origin_}, {evaluation_, evaluation_.file, type}), origin_};
}

void DefaultSetter::set(std::string_view name, std::string_view expression) {
    evaluation_.properties.set(name, value_of(expression, {}));
}

void DefaultSetter::set_if_empty(std::string_view name, std::string_view expression) {
    if ((*this)[name].empty()) set(name, expression);
}

void DefaultSetter::end_with_slash(std::string_view name) {
    const std::string_view text = (*this)[name];
    if (text.empty() || ends_in_slash(text)) return;
    Value value = *evaluation_.properties.find(name);
    value.text.append("\\", origin_);
    evaluation_.properties.set(name, std::move(value));
}

void DefaultSetter::define(std::string_view type, std::string_view name, std::string_view expression) {
    Value value = value_of(expression, type);
    evaluation_.definitions[type][name] = std::move(value);
}

void DefaultSetter::define_if_empty(std::string_view type, std::string_view name, std::string_view expression) {
    const Value* value = evaluation_.definition(type, name);
    if (value == nullptr || value->text.empty()) define(type, name, expression);
}

void doubt_properties(Evaluation& evaluation, const Span& import, const Doubt& doubt) {
    const Origin origin = Origin::build_default_at(import);
    for (const std::string_view name : {"IncludePath", "LibraryPath"}) {
        const Value* before = evaluation.properties.find(name);
        Value value = before ? *before : Value{{}, origin};
        value.text.append(";", origin) += Text::unknown(doubt, origin);
        evaluation.properties.set(name, std::move(value));
    }
    evaluation.properties.doubt_unset_names(doubt);
    if (evaluation.further_items.empty()) evaluation.further_items = doubt;
}

void doubt_definitions(Evaluation& evaluation, const Span& import, const Doubt& doubt, bool sets_values) {
    const Origin origin = Origin::build_default_at(import);
    const Text unknown = Text::unknown(doubt, origin);
    const auto open = [&](std::string_view type, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names)
            append_unknown(evaluation.definitions[type], name, unknown);
    };
    open("CudaCompile", {"Include", "Defines", "AdditionalOptions"});
    open("ClCompile", {"AdditionalIncludeDirectories", "PreprocessorDefinitions", "ForcedIncludeFiles"});
    open("Link", {"AdditionalDependencies", "AdditionalLibraryDirectories", "IgnoreSpecificDefaultLibraries"});
    open("Lib", {"AdditionalDependencies", "AdditionalLibraryDirectories"});
    if (!sets_values) return;
    const auto forget = [&](std::string_view type, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names)
            evaluation.definitions[type][name] = {unknown, origin};
    };
    forget("CudaCompile", {"CodeGeneration", "Runtime", "GenerateRelocatableDeviceCode", "GPUDebugInfo", "CompileOut"});
    forget("CudaLink", {"PerformDeviceLink"});
    forget("ClCompile", {"RuntimeLibrary", "LanguageStandard", "Optimization", "ObjectFileName"});
}

void doubt_what_target_changes(Evaluation& evaluation, const xml::Element& target) {
    const Doubt doubt = "the target " + target.attribute_string("Name");
    const Text unknown = Text::unknown(doubt, Origin::build_default_at(target.start_tag));
    const bool may_write_sources = !runs_after_compiling(target);
    for (const xml::Element& step : target.children) {
        if (may_write_sources &&
            !is_one_of(step.name, {"ItemGroup", "PropertyGroup", "Error", "Warning", "Message", "MakeDir", "Delete"}))
            evaluation.runs_tools = true;
        if (step.name != "ItemGroup") continue;
        for (const xml::Element& item : step.children) {
            const bool is_source = is_one_of_ignoring_case(item.name, {"CudaCompile", "ClCompile"});
            if (!is_source && !is_one_of_ignoring_case(item.name, {"Link", "Lib", "CudaLink"})) continue;
            Table& definition = evaluation.definitions[item.name];
            if (item.attribute("Include") == nullptr)
                for (const xml::Element& metadata : item.children)
                    append_unknown(definition, metadata.name, unknown);
            else if (is_source) evaluation.further_items = doubt;
            else append_unknown(definition, "AdditionalDependencies", unknown);
        }
    }
}

} // namespace cudagen::msbuild
