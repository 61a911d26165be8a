#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "formats/visual_studio/msbuild/target.h"
#include "support/files/paths.h"

namespace cudagen::msbuild {
namespace {

/// The list is pasted into the command line, so spaces part libraries too, and an entry may be an option.
List link_inputs(const Settings& linker) {
    List written = linker.list("AdditionalDependencies");
    List inputs{.open_because = written.open_because, .origin = written.origin};
    inputs.entries.reserve(written.entries.size());
    for (Entry& entry : written.entries) {
        const bool holds_several = entry.text.find_first_of(" \t\r\n") != std::string::npos &&
                                   ifind(entry.text, ".lib") + 5 < entry.text.size();
        if (holds_several && entry.certain) {
            inputs.append(List::from_command_line({entry.text, entry.origin}));
            continue;
        }
        std::erase(entry.text, '"');
        inputs.entries.push_back(std::move(entry));
    }
    return inputs;
}

std::optional<int> bits_of_machine(std::string_view machine) {
    if (iends_with(machine, "X86")) return 32;
    return iends_with(machine, "X64") || iends_with(machine, "AMD64") ? 64 : 0;
}

/// False for what is no option that bears on the model.
bool apply_link_option(const Entry& argument, const std::string& folder, Target& target) {
    if (!argument.text.starts_with('/') && !argument.text.starts_with('-')) return false;
    const std::size_t colon = std::min(argument.text.find(':'), argument.text.size());
    const std::string name = to_lower(argument.text.substr(1, colon - 1));
    Entry value = argument;
    value.text.erase(0, colon + 1);
    if (name == "libpath") {
        if (is_known(value.text)) value.text = paths::resolve(folder, value.text);
        else target.library_folders.open(unknown_cause(value.text));
        target.library_folders.entries.push_back(std::move(value));
    } else if (name == "nodefaultlib") {
        if (value.text.empty()) value.text = "*";
        target.ignored_libraries.entries.push_back(std::move(value));
    } else if (is_one_of(name, {"defaultlib", "wholearchive"}) && !value.text.empty()) {
        target.libraries.entries.push_back(std::move(value));
    } else if (name == "machine") {
        target.linker_bits = {value.certain ? bits_of_machine(value.text) : std::nullopt, value.origin};
    } else {
        return false;
    }
    return true;
}

void apply_link_arguments(const std::string& folder, Target& target) {
    for (const Entry& argument : target.link_arguments.entries)
        if (!apply_link_option(argument, folder, target) && paths::has_extension(argument.text, ".lib") &&
            !argument.text.starts_with('-') && !istarts_with(argument.text, "/IMPLIB"))
            target.libraries.entries.push_back(argument);
    if (!target.link_arguments.is_open()) return;
    target.libraries.open(target.link_arguments.open_because);
    target.library_folders.open(target.link_arguments.open_because);
}

/// The settings that decide what kind of program comes out.
void add_generated_link_arguments(const Settings& linker, List& arguments) {
    if (const auto system = linker.word("SubSystem"); system.value && iequals(*system.value, "Windows"))
        arguments.entries.push_back({"/SUBSYSTEM:WINDOWS", system.origin});
    for (const Entry& file : linker.folders("ModuleDefinitionFile").entries)
        arguments.entries.push_back({"/DEF:" + file.text, file.origin, file.certain});
    if (const auto stack = linker.word("StackReserveSize"); stack.is_not({}) && stack.is_not("0"))
        arguments.entries.push_back({"/STACK:" + *stack.value, stack.origin});
}

void add_lines(const Value& command, bool certain, List& steps) {
    if (command.text.empty()) return;
    for (const Text& line : unescape(command.text).split('\n'))
        steps.add(line, certain);
    steps.origin = command.set_by;
}

} // namespace

void read_link_settings(const Evaluation& evaluation, Target& target) {
    const Settings linker(evaluation, target.kind == TargetKind::static_library ? "Lib" : "Link");
    target.library_folders = linker.folders("AdditionalLibraryDirectories");
    target.library_folders.append(Settings(evaluation).folders("LibraryPath"));
    target.ignored_libraries = linker.list("IgnoreSpecificDefaultLibraries");
    if (const auto all = linker.flag("IgnoreAllDefaultLibraries"); !all.is(false))
        target.ignored_libraries.entries.push_back({"*", all.origin, all.is(true)});
    target.linker_bits = converted(linker.word("TargetMachine"), bits_of_machine);

    List inputs = link_inputs(linker);
    target.libraries = {.open_because = inputs.open_because, .origin = inputs.origin};
    target.libraries.entries.reserve(inputs.entries.size());
    for (Entry& input : inputs.entries)
        if (!apply_link_option(input, evaluation.folder, target)) target.libraries.entries.push_back(std::move(input));
    for (const Item& item : evaluation.items)
        if (is_one_of_ignoring_case(item.type, {"Library", "Object", "Link"}))
            if (const auto excluded = Settings(evaluation, item).flag("ExcludedFromBuild"); !excluded.is(true))
                target.libraries.add({item.path, item.origin}, item.doubt.empty() && excluded.is(false));
    target.link_arguments = linker.command_line("AdditionalOptions");
    apply_link_arguments(evaluation.folder, target);
    add_generated_link_arguments(linker, target.link_arguments);
}

void read_build_steps(const Evaluation& evaluation, Target& target) {
    const Settings properties(evaluation);
    for (const std::string_view step : {"PreBuildEvent", "PreLinkEvent", "PostBuildEvent", "CustomBuildStep"}) {
        const Value* command = evaluation.definition(step, "Command");
        if (command != nullptr && !properties.flag(std::string(step) + "UseInBuild", true).is(false))
            add_lines(*command, true, target.build_steps);
    }
    for (const Item& item : evaluation.items) {
        if (!iequals(item.type, "CustomBuild")) continue;
        const Settings settings(evaluation, item);
        if (!settings.flag("ExcludedFromBuild").is(true))
            add_lines(settings.value("Command"), item.doubt.empty(), target.build_steps);
    }
}

std::string library_output(const Evaluation& evaluation, const Target& target) {
    const bool is_static = target.kind == TargetKind::static_library;
    if (!is_static && target.kind != TargetKind::shared_library) return {};
    auto path = Settings(evaluation, is_static ? "Lib" : "Link").word(is_static ? "OutputFile" : "ImportLibrary").value;
    if (path && path->empty()) {
        const auto folder = Settings(evaluation).word("OutDir").value;
        const auto name = Settings(evaluation).word("TargetName").value;
        path = folder && name ? std::optional(paths::resolve(*folder, *name + ".lib")) : std::nullopt;
    }
    return path ? paths::resolve(evaluation.folder, *path) : std::string();
}

} // namespace cudagen::msbuild
