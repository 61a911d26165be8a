#include "formats/visual_studio/edit/editors.h"
#include "formats/visual_studio/edit/msbuild_settings.h"
#include "formats/visual_studio/edit/msbuild_structure.h"
#include "formats/visual_studio/edit/project_file.h"
#include "formats/visual_studio/edit/solution_editor.h"
#include "formats/visual_studio/facts.h"
#include "model/edit/architecture_syntax.h"
#include "model/edit/toolkit_mover.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/host_compilers.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <deque>

namespace cudagen::edit {
namespace {

/// The other import, and the conditions that test for either, name the same version.
void move_other_imports(const Intent& intent, ToolkitMover& mover) {
    const Statement& own = mover.context.statement_of(intent);
    const auto named = toolkit_references(own);
    if (named.empty() || !is_one_of(own.name, {"Import", "Project"})) return;
    for (const Statement& other : mover.context.outline(*own.span.file, *intent.project))
        if (other.name == "Import" || (other.name == "Condition" && other.find("BuildCustomizations")))
            for (const ToolkitReference& reference : toolkit_references(other))
                if (reference.version == named.back().version) mover.move_reference(intent, reference);
}

void move_msbuild_toolkit(const Intent& intent, ToolkitMover& mover) {
    if (intent.action == Action::set) {
        mover.move(intent);
        move_other_imports(intent, mover);
        return;
    }
    const msbuild::Facts& facts = *msbuild::facts_of(*intent.configuration);
    for (const msbuild::CudaImport& import : facts.cuda_imports) {
        const bool is_props = import.part == msbuild::CudaImport::Part::props;
        // The project's own copy of the integration belongs to the old toolkit.
        if (import.vendored && import.version.value != Version::parse(intent.value))
            mover.replace(intent, import.origin.span,
                          fmt::format(R"($(VCTargetsPath)\BuildCustomizations\CUDA {}.{})", intent.value,
                                      is_props ? "props" : "targets"));
        else if (!import.version.value && is_props)
            mover.context.leftovers.push_back(
                {intent.project, fmt::format("its toolkit depends on {}; see that it comes out as {}",
                                             import.unknown_because, intent.value)});
        else mover.move_number(intent, import.version);
    }
    mover.move_references(intent, facts.files);
}

/// Drops or moves the compiler version and the Windows SDK that came with the old toolset.
void move_pinned_versions(const Intent& intent, EditContext& context) {
    const auto leave = [&](const std::string& task) {
        context.leftovers.push_back({intent.project, task + intent.value});
    };
    if (const Setting<int>& compiler = intent.configuration->msvc_version; compiler.is_not(0)) {
        if (context.is_editable(compiler.origin) &&
            iequals(context.statement_at(compiler.origin, *intent.project).variable, "VCToolsVersion"))
            context.draft.remove_statement(compiler.origin.statement);
        else leave("pin a compiler version that belongs to ");
    }
    const Setting<std::string>& sdk = msbuild::facts_of(*intent.configuration)->windows_sdk;
    const Toolset* known = find_toolset(intent.value);
    // From Visual Studio 2019 on, 10.0 stands for the newest SDK that is installed.
    const bool takes_newest = known == nullptr || known->year >= 2019;
    if (!sdk.is_not("") || sdk.is("10.0") == takes_newest) return;
    if (takes_newest && context.is_editable(sdk.origin) && trim(text_of(sdk.origin.span)) == *sdk.value)
        context.draft.replace(trimmed(sdk.origin.span), "10.0");
    else leave("set WindowsTargetPlatformVersion to an SDK that is installed with ");
}

MsbuildSetting msbuild_setting(const Intent& intent) {
    const bool for_nvcc = intent.source != nullptr && intent.source->compiler == Compiler::nvcc;
    switch (intent.subject) {
    case Subject::libraries: return {"Link", "AdditionalDependencies", ';'};
    case Subject::library_folders: return {"Link", "AdditionalLibraryDirectories", ';'};
    case Subject::linker_bits: return {"Link", "TargetMachine"};
    case Subject::include_folders:
        return for_nvcc ? MsbuildSetting{"CudaCompile", "Include", ';'}
                        : MsbuildSetting{"ClCompile", "AdditionalIncludeDirectories", ';'};
    case Subject::defines:
        return for_nvcc ? MsbuildSetting{"CudaCompile", "Defines", ';'}
                        : MsbuildSetting{"ClCompile", "PreprocessorDefinitions", ';'};
    case Subject::nvcc_arguments:
    case Subject::host_arguments:
    case Subject::cuda_standard: return {"CudaCompile", "AdditionalOptions", ' '};
    case Subject::architectures: return {"CudaCompile", "CodeGeneration", ';'};
    case Subject::cuda_c_runtime: return {"CudaCompile", "Runtime"};
    case Subject::cuda_bits: return {"CudaCompile", "TargetMachinePlatform"};
    case Subject::relocatable: return {"CudaCompile", "GenerateRelocatableDeviceCode"};
    case Subject::device_debug: return {"CudaCompile", "GPUDebugInfo"};
    case Subject::device_link: return {"CudaLink", "PerformDeviceLink"};
    case Subject::toolset: return {"", "PlatformToolset"};
    case Subject::object_file:
        return for_nvcc ? MsbuildSetting{"CudaCompile", "CompileOut"} : MsbuildSetting{"ClCompile", "ObjectFileName"};
    default: throw CannotEdit("MSBuild has no such setting");
    }
}

std::string msbuild_folder(const Intent& intent) {
    const auto in_toolkit = parse_toolkit_path(intent.value);
    // A property of the project's own may be set before the integration has defined its folders.
    ParsedFiles files;
    const bool is_metadata = intent.action == Action::append || !intent.at.is_written() ||
                             files.statement_at(intent.at, *intent.project).variable.empty();
    const bool has_integration = is_metadata && intent.configuration->toolkit.named.value;
    if (in_toolkit && has_integration && in_toolkit->rest == "include") return "$(CudaToolkitIncludeDir)";
    if (in_toolkit && has_integration && is_one_of(in_toolkit->rest, {"lib", "lib64", "lib/x64", "lib/win32"}))
        return "$(CudaToolkitLibDir)";
    return windows_path(intent.value, intent.target->folder);
}

std::string msbuild_value(const Intent& intent) {
    switch (intent.subject) {
    case Subject::libraries: return escape_msbuild(intent.value) + ".lib";
    case Subject::library_folders:
    case Subject::include_folders: return msbuild_folder(intent);
    case Subject::linker_bits: return intent.value == "64" ? "MachineX64" : "MachineX86";
    case Subject::host_arguments: return "-Xcompiler=" + escape_msbuild(intent.value);
    case Subject::cuda_standard: return "-std=c++" + intent.value;
    case Subject::architectures: return as_code_generation(intent.value);
    case Subject::object_file: return "$(IntDir)" + escape_msbuild(intent.value);
    case Subject::cuda_c_runtime: {
        // Which release before 8.0 brought InheritFromHost is not known.
        const ToolkitUse& toolkit = intent.configuration->toolkit;
        const bool can_inherit = toolkit.named.value.value_or(toolkit.version) >= Version{8};
        return can_inherit && intent.target->c_runtime.value == parse_c_runtime(intent.value) ? "InheritFromHost"
                                                                                              : intent.value;
    }
    default: return escape_msbuild(intent.value);
    }
}

std::string msbuild_spelling(const Intent& intent) { return escape_xml(msbuild_value(intent)); }

bool inherits(const Statement& statement, std::string_view name) {
    return statement.find(fmt::format("%({})", name)) || statement.find(fmt::format("$({})", name));
}

bool append_msbuild_architectures(const Span& entry, const Statement& /*statement*/,
                                  const std::vector<std::string>& values, Draft& draft) {
    const ArchitectureSyntax syntax = syntax_of(text_of(entry));
    if (syntax != ArchitectureSyntax::flag && syntax != ArchitectureSyntax::pair) return false;
    std::string text;
    for (const std::string& value : values)
        text +=
            syntax == ArchitectureSyntax::flag ? ' ' + as_gencode_flags(value, ' ') : ';' + as_code_generation(value);
    draft.insert_after(entry, std::move(text));
    return true;
}

/// Follows the element with a copy, changed, for the configurations at fault.
void override_with_copy(const Origin& at, const Intents& intents, EditContext& context) {
    const auto around = context.elements_around(at.span);
    if (around.size() < 3 || around.back()->span != at.statement)
        throw CannotEdit("other configurations share the value");
    const xml::Element& element = *around.back();
    std::vector<std::string> conditions;
    for (const auto& [configuration, own] :
         grouped(intents, [](const Intent& intent) { return intent.configuration; })) {
        Draft scratch;
        for (const Intent* intent : own)
            rewrite_for(*intent, context).value().add_to(scratch, *intent, context);
        std::vector<TextEdit> edits = scratch.finish();
        std::ranges::sort(edits, std::greater{}, [](const TextEdit& edit) { return edit.span.begin; });
        std::string content(text_of(element.content));
        for (const TextEdit& edit : edits) {
            if (!element.content.contains(edit.span)) throw CannotEdit("other configurations share the value");
            content.replace(edit.span.begin - element.content.begin, edit.span.end - edit.span.begin, edit.text);
        }
        conditions.push_back(condition_for(*configuration));
        const std::string condition =
            is_conditioned_on(element, nullptr)
                ? conditions.back()
                : fmt::format("({}) And {}", element.attribute_string("Condition"), conditions.back());
        context.new_elements.place(*around[around.size() - 2], &element)
            .child(element.name, xml_attribute("Condition", condition))
            .text = content;
    }
    if (!inherits(context.statement_of(*intents.front()), element.name)) return;
    // The copy would inherit the old value, so the original has to step aside.
    for (std::string& condition : conditions)
        condition = replace_all(condition, "'=='", "'!='");
    if (!is_conditioned_on(element, nullptr)) conditions.push_back('(' + element.attribute_string("Condition") + ')');
    set_attribute(element, "Condition", join(conditions, " And "), context.draft);
}

/// Gives each intent that adds to a list the place where that list is set. `derived` owns the new intents.
Intents located(const Intents& intents, std::deque<Intent>& derived) {
    Intents result;
    for (const Intent* intent : intents) {
        const bool is_standard = intent->subject == Subject::cuda_standard;
        if (intent->action != Action::append && !is_standard) {
            result.push_back(intent);
            continue;
        }
        std::vector<const Source*> sources = sources_in_scope(*intent);
        if (sources.empty() || list_of(intent->subject, *intent->target, nullptr) != nullptr) sources = {nullptr};
        for (const Source* source : sources) {
            Intent& copy = derived.emplace_back(*intent);
            if (is_standard) copy.value = msbuild_value(*intent);
            if (is_standard) copy.subject = Subject::nvcc_arguments;
            copy.action = Action::append;
            if (const List* list = list_of(copy.subject, *intent->target, source)) copy.at = list->origin;
            else if (source != nullptr) copy.at = source->options->architectures.origin;
            result.push_back(&copy);
        }
    }
    return result;
}

/// Deals with entries that must change for some of the configurations that share them.
Intents copy_shared_lists(const Intents& intents, EditContext& context) {
    Intents others;
    const auto list_of_intent = [](const Intent& intent) {
        const bool sets_flag = intent.action == Action::set && is_flag(trim(text_of(intent.at.span)));
        const bool changes_entry = sets_flag || intent.action == Action::remove || intent.action == Action::replace;
        return std::pair(intent.project, changes_entry && intent.at.is_written() ? intent.at.statement : Span{});
    };
    for (const auto& [key, group] : grouped(intents, list_of_intent)) {
        const Intent& first = *group.front();
        const auto is_rewritable = [&](const Intent* intent) { return rewrite_for(*intent, context).has_value(); };
        const auto is_own = [&](const User& user) { return user.project == first.project; };
        if (key.second && context.is_editable(first.at) && context.may_reach(context.statement_of(first)) &&
            !needs_override(first, context) && std::ranges::all_of(group, is_rewritable) &&
            std::ranges::all_of(context.users.of(first.subject, first.at), is_own))
            override_with_copy(first.at, group, context);
        else append_all(others, group);
    }
    return others;
}

Intents append_to_unshared_lists(const Intents& intents, SettingWriter& writer, EditContext& context) {
    Intents others;
    const auto addition_of = [&](const Intent& intent) {
        const bool adds = intent.action == Action::append && context.is_editable(intent.at) &&
                          intent.subject != Subject::architectures && item_around(intent.at.span, context) == nullptr;
        return std::tuple(adds ? intent.at.statement : Span{}, msbuild_setting(intent), msbuild_spelling(intent));
    };
    for (const auto& [addition, group] : grouped(intents, addition_of)) {
        const auto& [statement, setting, value] = addition;
        const auto around = statement ? context.elements_around(statement) : std::vector<const xml::Element*>{};
        if (around.size() > 2 && iequals(around.back()->name, setting.name) &&
            iequals(around[around.size() - 2]->name, setting.item) && context.may_change(Origin::at(statement), group))
            writer.change(*around.back(), {setting, value, true});
        else append_all(others, group);
    }
    return others;
}

/// The item that has to get the setting for itself; null where its definition will do.
const xml::Element* item_for(const Intent& intent, const MsbuildSetting& setting, EditContext& context) {
    if (intent.subject == Subject::object_file) {
        const xml::Element* item = item_around(intent.source->origin.span, context);
        if (item == nullptr || item->attribute_string("Include").find_first_of("*;") != std::string::npos)
            throw CannotEdit("the file is listed together with others");
        return item;
    }
    const xml::Element* item = intent.at.is_written() ? item_around(intent.at.span, context) : nullptr;
    const bool passes_on =
        item != nullptr && intent.action == Action::append && inherits(context.statement_of(intent), setting.name);
    return item != nullptr && iequals(item->name, setting.item) && !passes_on ? item : nullptr;
}

/// For a list that cannot be changed where it is written: all that it is to hold.
std::string architectures_after(const Intent& intent, const Intents& intents) {
    std::vector<std::string> pairs;
    const auto sources = sources_in_scope(intent);
    if (sources.empty()) return as_code_generation(intent.value);
    for (const ArchitectureEntry& entry : sources.front()->options->architectures.entries) {
        const auto changes_it = [&](const Intent* other) {
            return other->target == intent.target && other->subject == Subject::architectures &&
                   other->action != Action::append && other->at == entry.origin &&
                   (other->old_value.empty() || contains(other->old_value, entry.code.architecture.str()) ||
                    contains(other->old_value, entry.compiled_as.str()));
        };
        if (!entry.code.ptx && entry.origin.is_written() && std::ranges::none_of(intents, changes_it))
            add_unique(pairs, fmt::format("compute_{},{}", entry.compiled_as.str(), entry.code.str()));
    }
    if (!sources.front()->options->architectures.is_complete()) throw CannotEdit("not all architectures are known");
    for (const Intent* other : intents)
        if (other->target == intent.target && other->subject == Subject::architectures &&
            other->action != Action::remove)
            add_unique(pairs, as_code_generation(other->value));
    return join(pairs, ";");
}

void assign(const Intents& intents, SettingWriter& writer, EditContext& context) {
    const auto assignment_of = [&](const Intent& intent) {
        const MsbuildSetting setting = msbuild_setting(intent);
        Assignment assignment{setting, msbuild_spelling(intent), intent.action == Action::append,
                              item_for(intent, setting, context)};
        if (intent.subject == Subject::architectures) {
            assignment.adds = assignment.adds && last_written_architecture(intent).span;
            if (!assignment.adds && intent.at.is_written()) assignment.value = architectures_after(intent, intents);
        } else if (intent.action == Action::remove || (intent.action == Action::replace && setting.separator != 0)) {
            throw CannotEdit(why_entry_stays(intent, "projects"));
        }
        return std::pair(intent.project, assignment);
    };
    for (const auto& [key, group] : grouped(intents, assignment_of))
        writer.write(key.second, group);
}

void edit_msbuild(const Intents& intents, EditContext& context) {
    Intents settings;
    const auto request_of = [](const Intent& intent) {
        const bool names_source = intent.subject == Subject::compiler && intent.source != nullptr;
        return std::tuple(intent.project, intent.subject, names_source ? intent.source->path : intent.value);
    };
    for (const auto& [request, group] : grouped(without_remappings(intents, context), request_of)) {
        const auto& [project, subject, value] = request;
        if (subject == Subject::cuda_support) add_cuda_imports(group, context);
        else if (subject == Subject::configuration) remove_configurations(group, context);
        else if (subject == Subject::sources || subject == Subject::compiler) add_source_item(value, group, context);
        else append_all(settings, group);
    }
    std::deque<Intent> derived;
    for (const Intent*& intent : settings) {
        if (intent->subject != Subject::toolset || intent->action != Action::replace) continue;
        move_pinned_versions(*intent, context);
        derived.emplace_back(*intent).action = Action::set;
        intent = &derived.back();
    }
    settings =
        append_unshared_architectures(rewrite_unshared(settings, context), append_msbuild_architectures, context);
    settings = copy_shared_lists(located(settings, derived), context);
    SettingWriter writer(context);
    assign(append_to_unshared_lists(settings, writer, context), writer, context);
    writer.finish();
}

} // namespace

constinit const Editor msbuild_editor{.edit = edit_msbuild,
                                      .outline = outline_xml,
                                      .spell = msbuild_spelling,
                                      .correct = correct_element,
                                      .move_toolkit = move_msbuild_toolkit,
                                      .has_statement_for_each_setting = true,
                                      .variables_ignore_case = true,
                                      .extends = ".vcxproj",
                                      .shares_imported_files = true,
                                      .default_toolset = "v100"};

} // namespace cudagen::edit
