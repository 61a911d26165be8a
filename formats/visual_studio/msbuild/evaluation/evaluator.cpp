#include "formats/visual_studio/msbuild/evaluation/evaluator.h"

#include "formats/visual_studio/msbuild/evaluation/condition.h"
#include "formats/visual_studio/msbuild/evaluation/defaults.h"
#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/items.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/limits.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace cudagen::msbuild {
namespace {

/// The first pass settles properties and imports, and queues the groups that the later passes evaluate.
class Evaluator {
public:
    Evaluator(Evaluation& evaluation, const Globals& globals)
        : evaluation_(evaluation), session_(evaluation.session),
          wants_configuration_items_(globals.wants_configuration_items) {}

    void run(const Script& project) {
        walk_file(project, {});
        note_late_toolkit_folder();
        for (const auto& define : definitions_)
            define();
        // A setting that was made again later is not lost.
        std::erase_if(evaluation_.facts.lost_settings, [&](const WrittenSetting& lost) {
            return !lost.item_type.empty() && evaluation_.definition(lost.item_type, lost.name)->set_by.is_written();
        });
        for (const xml::Element* target : targets_)
            doubt_what_target_changes(evaluation_, *target);
        if (!wants_configuration_items_)
            std::erase_if(item_groups_, [&](const auto& group) { return group.first == project.configuration_items; });
        evaluate_items(evaluation_, item_groups_);
    }

private:
    static std::string_view folder_of(const xml::Element& element) { return paths::parent(element.span.file->path()); }

    Verdict holds(const xml::Element& element, std::string_view folder, const Doubt& outer) {
        return judge(element, {evaluation_, *element.span.file}, folder, outer);
    }

    void walk_file(const Script& script, const Doubt& doubt) {
        // MSBuild skips a repeated import with a warning, which also ends cycles.
        if (!seen_.insert(&script.file).second) return;
        evaluation_.facts.files.push_back(&script.file);
        evaluation_.properties.declare(script.declared);
        if (const xml::Attribute* local = script.root.attribute("TreatAsLocalProperty")) {
            evaluation_.configuration_name.clear();
            for (const Text& name : expand(local->value(), {evaluation_, script.file}).split(';'))
                evaluation_.properties.treat_as_local(name.str());
        }
        wants_configuration_items_ = wants_configuration_items_ || script.reads_configuration_items;
        walk(script.root, doubt);
    }

    void walk(const xml::Element& parent, const Doubt& doubt) {
        for (const xml::Element& element : parent.children) {
            if (element.name == "PropertyGroup") {
                set_properties(element, doubt);
            } else if (element.name == "ItemGroup") {
                item_groups_.emplace_back(&element, doubt);
            } else if (element.name == "ItemDefinitionGroup") {
                definitions_.emplace_back([this, &element, doubt] { define_items(evaluation_, element, doubt, {}); });
            } else if (element.name == "Target") {
                targets_.push_back(&element);
            } else if (element.name == "Choose") {
                choose(element, doubt);
            } else if (element.name == "Import" || element.name == "ImportGroup") {
                const Verdict verdict = holds(element, folder_of(element), doubt);
                if (verdict) follow_import(element, verdict.doubt);
            }
        }
    }

    void set_properties(const xml::Element& group, const Doubt& doubt) {
        const Verdict of_group = holds(group, folder_of(group), doubt);
        if (!of_group) return;
        for (const xml::Element& property : group.children)
            if (const Verdict verdict = holds(property, evaluation_.folder, of_group.doubt))
                evaluation_.properties.set(
                    property.name, {expand(content_of(property), {evaluation_, *group.span.file}), property.origin()},
                    verdict.doubt);
    }

    /// After a branch that may have been taken, every later one is in doubt too.
    void choose(const xml::Element& choice, Doubt doubt) {
        for (const xml::Element& branch : choice.children) {
            const Verdict verdict = holds(branch, evaluation_.folder, {});
            if (!verdict) continue;
            if (!verdict.doubt.empty()) doubt = verdict.doubt;
            walk(branch, doubt);
            if (verdict.doubt.empty()) return;
        }
    }

    void follow_import(const xml::Element& import_or_group, const Doubt& doubt) {
        std::vector<CudaImport>& imports = evaluation_.facts.cuda_imports;
        const std::size_t before = imports.size();
        if (import_or_group.name == "Import") import_project(import_or_group, doubt);
        else walk(import_or_group, doubt);
        for (std::size_t at = before; at < imports.size(); ++at)
            if (import_or_group.span.contains(imports[at].origin.span) &&
                icontains(import_or_group.attribute_string("Condition"), "Exists"))
                imports[at].optional = true;
    }

    void import_project(const xml::Element& import, const Doubt& doubt) {
        const Text list = expand(import.attribute("Project")->value(), {evaluation_, *import.span.file});
        if (!list.known()) {
            if (import_modelled(unescape(list), import, doubt)) return;
            // A choice between known paths imports each of them in doubt.
            const std::vector<Text> choices = list.split(';');
            if (std::ranges::any_of(choices, [](const Text& path) { return inside_possible_entry(path).empty(); }))
                return import_unknown(list, import);
            for (const Text& choice : choices)
                import_path(inside_possible_entry(choice), import, unknown_cause(choice.str()));
            return;
        }
        if (trim(list.str()).empty()) import_unknown(list, import);
        for (const Text& path : list.split(';'))
            import_path(path, import, doubt);
    }

    void import_path(const Text& escaped, const xml::Element& import, const Doubt& doubt) {
        const Text path = unescape(escaped);
        if (import_modelled(path, import, doubt)) return;
        const std::string resolved = paths::resolve(folder_of(import), path.str());
        if (escaped.str().find_first_of("*?") != std::string::npos) {
            std::vector<std::string> matches = session_.files.glob(resolved, true);
            std::ranges::sort(matches, {}, [](const std::string& match) { return to_upper(match); });
            for (const std::string& match : matches)
                import_file(match, import, doubt);
        } else if (const auto found = session_.files.find_ignoring_case(resolved)) {
            import_file(*found, import, doubt);
        } else {
            import_unknown(path, import);
        }
    }

    void import_file(const std::string& path, const xml::Element& import, const Doubt& doubt) {
        const Script& script = session_.script(path);
        if (auto copy = cuda_import_by_content(script, import)) return import_cuda(std::move(*copy), &script, doubt);
        if (++depth_ > limits::nesting_depth)
            throw InputError(import.span, fmt::format("imports are nested more than {} deep", limits::nesting_depth));
        walk_file(script, doubt);
        --depth_;
    }

    void import_unknown(const Text& path, const xml::Element& import) {
        const std::string written = import.attribute_string("Project");
        const std::string cause = unknown_cause(path.str());
        const Doubt doubt = path.known() ? fmt::format("the missing import {}", paths::filename(written)) : cause;
        add_unique(evaluation_.unchecked, path.known() ? fmt::format("the import {} was not found", written)
                                                       : depends_on("the import " + written, cause));
        evaluation_.facts.has_unknown_import = true;
        doubt_properties(evaluation_, import.span, doubt);
        const bool sets_values = !iends_with(written, ".targets") && !iends_with(written, ".vcxitems");
        definitions_.emplace_back(
            [this, &import, doubt, sets_values] { doubt_definitions(evaluation_, import.span, doubt, sets_values); });
    }

    /// Takes the files of Microsoft and NVIDIA, by their names. False for any other.
    bool import_modelled(const Text& path, const xml::Element& import, const Doubt& doubt) {
        if (auto cuda = cuda_import_by_name(path, import)) {
            // An installed file must not count as a copy, or the result would depend on the machine.
            const bool is_local = path.known() && !has_symbolic_root(path.str()) && !parse_toolkit_path(path.str()) &&
                                  !icontains(path.str(), ":\\Program Files");
            const auto copy = is_local
                                  ? session_.files.find_ignoring_case(paths::resolve(folder_of(import), path.str()))
                                  : std::nullopt;
            cuda->vendored = copy.has_value();
            import_cuda(std::move(*cuda), copy ? &session_.script(*copy) : nullptr, doubt);
            return true;
        }
        const std::string_view name = paths::filename(path.str());
        if (iequals(name, "Microsoft.Cpp.Default.props")) import_microsoft_defaults(import, doubt);
        else if (iequals(name, "Microsoft.Cpp.props")) import_microsoft_props(import, doubt);
        else if (iequals(name, "Microsoft.Cpp.targets")) import_microsoft_targets(import, doubt);
        else
            return istarts_with(name, "Microsoft.Cpp.") || path.str().starts_with(user_root) ||
                   (is_microsoft_path(path.str()) && is_known(name) && !icontains(name, "cuda"));
        return true;
    }

    void import_microsoft_defaults(const xml::Element& import, const Doubt& doubt) {
        import_directory_build("Directory.Build.props", "ImportDirectoryBuildProps", "DirectoryBuildPropsPath", import,
                               doubt);
        set_early_microsoft_properties(evaluation_, import.span);
        import_forced("ForceImportAfterCppDefaultProps", import, doubt);
    }

    void import_microsoft_props(const xml::Element& import, const Doubt& doubt) {
        if (evaluation_.facts.microsoft_props) return;
        evaluation_.facts.microsoft_props = import.span;
        import_forced("ForceImportBeforeCppProps", import, doubt);
        set_microsoft_properties(evaluation_, import.span);
        definitions_.emplace_back([this, &import] { define_microsoft_defaults(evaluation_, import.span); });
        import_forced("ForceImportAfterCppProps", import, doubt);
    }

    void import_microsoft_targets(const xml::Element& import, const Doubt& doubt) {
        if (evaluation_.facts.microsoft_targets) return;
        evaluation_.facts.microsoft_targets = import.span;
        import_forced("ForceImportBeforeCppTargets", import, doubt);
        set_late_microsoft_properties(evaluation_, import.span);
        import_directory_build("Directory.Build.targets", "ImportDirectoryBuildTargets", "DirectoryBuildTargetsPath",
                               import, doubt);
        import_forced("ForceImportAfterCppTargets", import, doubt);
    }

    /// Imports the file that a property names, if it exists. False if the property is empty.
    bool import_forced(std::string_view property, const xml::Element& import, const Doubt& doubt) {
        const Value* value = evaluation_.properties.find(property);
        if (value == nullptr || value->text.empty()) return false;
        const Text path = unescape(value->text.trimmed());
        if (!path.known()) import_unknown(path, import);
        else if (const auto found = session_.files.find_ignoring_case(paths::resolve(evaluation_.folder, path.str())))
            import_file(*found, import, doubt);
        return true;
    }

    void import_directory_build(std::string_view name, std::string_view switch_name, std::string_view path_name,
                                const xml::Element& import, const Doubt& doubt) {
        const Value* wanted = evaluation_.properties.find(switch_name);
        if ((wanted && parse_boolean(wanted->text.str()) == false) || import_forced(path_name, import, doubt)) return;
        if (const std::string& path = session_.find_above(evaluation_.folder, name); !path.empty())
            import_file(path, import, doubt);
    }

    void import_cuda(CudaImport import, const Script* copy, const Doubt& doubt) {
        import.certain = doubt.empty();
        if (import.unknown_because.empty()) import.unknown_because = doubt;
        const auto is_repeat = [&](const CudaImport& earlier) {
            return earlier.part == import.part && earlier.certain && earlier.version.value == import.version.value;
        };
        if (std::ranges::any_of(evaluation_.facts.cuda_imports, is_repeat)) return;
        evaluation_.facts.cuda_imports.push_back(import);
        if (import.part == CudaImport::Part::targets) return;
        const Value* folder = evaluation_.properties.find("CudaToolkitCustomDir");
        toolkit_folder_at_import_ = folder ? folder->text.str() : "";
        set_nvidia_properties(evaluation_, import);
        definitions_.emplace_back([this, import, copy] {
            define_nvidia_defaults(evaluation_, import);
            if (copy != nullptr) define_copied_defaults(*copy, import);
        });
    }

    /// A project's own copy of the .props may have other defaults than NVIDIA's.
    void define_copied_defaults(const Script& copy, const CudaImport& import) {
        evaluation_.properties.declare(copy.declared);
        for (const xml::Element& group : copy.root.children)
            if (group.name == "ItemDefinitionGroup")
                define_items(evaluation_, group, {}, Origin::toolkit_default_at(import.origin.statement));
    }

    void note_late_toolkit_folder() {
        const Value* folder = evaluation_.properties.find("CudaToolkitCustomDir");
        if (toolkit_folder_at_import_ && folder != nullptr && folder->set_by.is_written() && !folder->text.empty() &&
            folder->text.str() != toolkit_folder_at_import_)
            evaluation_.facts.lost_settings.push_back(
                {"", "CudaToolkitCustomDir", readable(unescape(folder->text.str())), folder->set_by});
    }

    Evaluation& evaluation_;
    Session& session_;
    bool wants_configuration_items_;
    std::unordered_set<const SourceFile*> seen_;
    int depth_ = 0;
    std::vector<std::function<void()>> definitions_;
    std::vector<std::pair<const xml::Element*, Doubt>> item_groups_;
    std::vector<const xml::Element*> targets_;
    std::optional<std::string> toolkit_folder_at_import_;
};

} // namespace

Globals Globals::of(std::string_view name, const std::string& solution) {
    const std::size_t bar = name.rfind('|');
    return {std::string(name.substr(0, bar)),
            std::string(bar == std::string_view::npos ? "Win32" : name.substr(bar + 1)), solution};
}

void set_globals(Evaluation& evaluation, const Globals& globals) {
    const Origin origin = Origin::build_default_at(evaluation.project.start_tag);
    const auto set = [&](std::string_view name, std::string_view value) {
        evaluation.properties.set_global(name, {{escape(value), origin}, origin});
    };
    if (!globals.solution.empty()) {
        set("SolutionDir", std::string(paths::parent(globals.solution)) + '/');
        set("SolutionPath", globals.solution);
        set("SolutionName", paths::stem(globals.solution));
        set("SolutionFileName", paths::filename(globals.solution));
    }
    const Origin command_line{.kind = Origin::Kind::command_line};
    for (const Definition& definition : evaluation.session.options.definitions)
        evaluation.properties.set_global(definition.name, {{definition.value, command_line}, command_line});
    set("Configuration", globals.configuration);
    set("Platform", globals.platform);
    evaluation.configuration_name = globals.configuration + '|' + globals.platform;
}

std::unique_ptr<Evaluation> evaluate(Session& session, const Script& project, const Globals& globals) {
    const auto attempt = [&](const Evaluation* earlier) {
        auto evaluation = std::make_unique<Evaluation>(session, project.root);
        if (earlier != nullptr) evaluation->properties.learn_from(earlier->properties);
        set_globals(*evaluation, globals);
        Evaluator(*evaluation, globals).run(project);
        return evaluation;
    };
    // Which names the imports assign is known only once they have all been read.
    auto first = attempt(nullptr);
    return first->properties.misjudged_a_name() ? attempt(first.get()) : std::move(first);
}

} // namespace cudagen::msbuild
