#include "formats/visual_studio/msbuild/evaluation/condition.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "formats/visual_studio/msbuild/target.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::msbuild {
namespace {

/// Nothing for an item that is no source file.
std::optional<Compiler> compiler_for(const Item& item) {
    if (iequals(item.type, "CudaCompile")) return Compiler::nvcc;
    if (iequals(item.type, "ClCompile")) return Compiler::host;
    if (!is_code_file(item.identity)) return std::nullopt;
    if (is_one_of_ignoring_case(item.type, {"None", "ClInclude", "Text", "Content", "CopyFileToFolders"}))
        return Compiler::none;
    // Any other type belongs to a build customization, or is a list of the project's own.
    if (iequals(item.type, "CustomBuild") || is_cuda_source(item.identity)) return Compiler::custom;
    return std::nullopt;
}

bool bears_on_options(std::string_view name) {
    return !is_one_of_ignoring_case(name, {"ExcludedFromBuild", "CompileOut", "ObjectFileName", "FileType", "SubType",
                                           "Filter", "PrecompiledHeader", "DeploymentContent", "AdditionalDeps"});
}

/// Makes the options of one compiler's files, which share them where they can.
class OptionsMaker {
public:
    using Make = CompileOptions (*)(const Settings&, const CompileContext&);

    OptionsMaker(const CompileContext& context, std::string_view type, Make make)
        : context_(context), make_(make), definition_(value_at(context.evaluation.definitions, type)) {
        differs_by_file_ = definition_ != nullptr && std::ranges::any_of(*definition_, [](const auto& entry) {
                               return entry.second.set_by.is_written() && contains(entry.second.text.str(), "%(") &&
                                      bears_on_options(entry.first);
                           });
    }

    std::shared_ptr<const CompileOptions> options_for(const Item& item, std::vector<WrittenSetting>& written) {
        const bool has_own =
            std::ranges::any_of(item.metadata, [](const auto& entry) { return bears_on_options(entry.first); });
        const bool is_shared = !has_own && !differs_by_file_;
        if (is_shared && shared_) return shared_;
        note_written(item, written);
        auto options = std::make_shared<const CompileOptions>(make_({context_.evaluation, item}, context_));
        if (is_shared) shared_ = options;
        return options;
    }

private:
    void note_written(const Item& item, std::vector<WrittenSetting>& written) {
        const auto note = [&](std::string_view name, const Value& value) {
            const bool wanted = iequals(item.type, "CudaCompile") || iequals(name, "RuntimeLibrary");
            if (wanted && value.set_by.is_written() && value.text.known() && bears_on_options(name))
                written.push_back({std::string(item.type), std::string(name), unescape(trim(value.text.str())),
                                   value.text.trimmed().origin()});
        };
        for (const auto& [name, value] : item.metadata)
            note(name, value);
        if (definition_ == nullptr) return;
        for (const auto& [name, value] : *definition_)
            if (value.set_by.is_written() && !item.metadata.contains(name) && noted_.insert(name).second)
                note(name, value);
    }

    const CompileContext& context_;
    Make make_;
    const Table* definition_;
    bool differs_by_file_ = false;
    std::shared_ptr<const CompileOptions> shared_;
    NameSet noted_;
};

/// Tells a file that is missing from one that the build may yet write.
class GeneratedFiles {
public:
    explicit GeneratedFiles(const Evaluation& evaluation) : evaluation_(evaluation) {}

    bool may_hold(const std::string& path) {
        if (!collected_) collect();
        return anything_ || outputs_.contains(path) ||
               std::ranges::any_of(folders_, [&](const std::string& folder) { return paths::is_inside(path, folder); });
    }

private:
    void collect() {
        collected_ = true;
        const Value* before_build = evaluation_.definition("PreBuildEvent", "Command");
        anything_ = evaluation_.runs_tools || !evaluation_.further_items.empty() ||
                    (before_build != nullptr && !before_build->text.empty());
        for (const std::string_view name : {"IntDir", "OutDir"})
            for (const Entry& folder : Settings(evaluation_).folders(name).entries)
                if (!paths::is_inside(evaluation_.folder, folder.text)) folders_.push_back(folder.text);
        add_outputs({evaluation_, "CustomBuildStep"});
        for (const Item& item : evaluation_.items)
            if (iequals(item.type, "CustomBuild")) add_outputs({evaluation_, item});
    }

    void add_outputs(const Settings& step) {
        const List outputs = step.folders("Outputs");
        anything_ = anything_ || outputs.is_open();
        for (const Entry& output : outputs.entries)
            outputs_.insert(output.text);
    }

    const Evaluation& evaluation_;
    bool collected_ = false;
    bool anything_ = false;
    std::vector<std::string> folders_;
    std::unordered_set<std::string, CaselessHash, CaselessEqual> outputs_;
};

Setting<std::string> object_file_of(const Source& source, const Settings& settings, const std::string& folder) {
    auto [path, origin] = settings.word(source.compiler == Compiler::nvcc ? "CompileOut" : "ObjectFileName");
    if (!path || path->empty() || !is_known(source.path)) return {std::nullopt, origin};
    std::erase(*path, '"');
    if (ends_in_slash(*path)) path->append(paths::stem(source.path)) += ".obj";
    return {paths::resolve(folder, *path), origin};
}

void locate(Source& source, const Evaluation& evaluation, GeneratedFiles& generated) {
    if (!is_known(source.path)) return;
    if (auto found = evaluation.session.files.find_ignoring_case(source.path)) {
        source.path = std::move(*found);
        source.exists = true;
        return;
    }
    // Without a solution, its folder is only a guess.
    const bool guessed = evaluation.properties.find("SolutionPath") == nullptr &&
                         icontains(text_of(source.origin.statement), "$(Solution");
    if (!guessed && path_exists(source.path, evaluation.folder, evaluation.session) == Truth::no &&
        !generated.may_hold(source.path))
        source.exists = false;
}

} // namespace

std::vector<WrittenSetting> read_sources(const CompileContext& context, bool builds_cuda, Target& target) {
    static const auto no_options = std::make_shared<const CompileOptions>();
    const Evaluation& evaluation = context.evaluation;
    OptionsMaker for_nvcc(context, "CudaCompile", cuda_options);
    OptionsMaker for_host(context, "ClCompile", host_options);
    GeneratedFiles generated(evaluation);
    std::vector<WrittenSetting> written;
    target.sources_open_because = evaluation.further_items;
    for (const Item& item : evaluation.items) {
        const auto compiler = compiler_for(item);
        if (!compiler) continue;
        const Settings settings(evaluation, item);
        const auto excluded = settings.flag("ExcludedFromBuild");
        Source source{.path = item.path,
                      .compiler = excluded.is(true) ? Compiler::none : *compiler,
                      .origin = item.origin,
                      .certain = item.doubt.empty() && excluded.value && (builds_cuda || compiler != Compiler::nvcc),
                      .excluded = excluded.is(true),
                      .options = no_options};
        locate(source, evaluation, generated);
        if (source.compiler == Compiler::nvcc || source.compiler == Compiler::host) {
            source.options = (source.compiler == Compiler::nvcc ? for_nvcc : for_host).options_for(item, written);
            source.object_file = object_file_of(source, settings, evaluation.folder);
        }
        target.sources.push_back(std::move(source));
    }
    return written;
}

} // namespace cudagen::msbuild
