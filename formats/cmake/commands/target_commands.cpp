#include "formats/cmake/commands/commands.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/language/targets.h"
#include "formats/cmake/values/partial.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>
#include <initializer_list>

namespace cudagen::cmake {
namespace {

/// A relative path counts from the folder of the command, unless a generator expression may make it absolute.
Text anchored(const Interpreter& interpreter, const Text& paths) {
    Text list;
    for (const Text& path : contains(paths.str(), "$<") ? Texts{paths} : split_list(paths)) {
        const std::string inner = item_of(path).text.str();
        const bool stays = inner.starts_with("$<") || inner.ends_with('>') || paths::is_absolute(inner);
        append_entry(list, stays ? path : interpreter.absolute(path));
    }
    return list;
}

Text without_define_flag(const Text& definition) {
    return change_known_parts(definition,
                              [](const Text& part) { return part.str().starts_with("-D") ? part.substr(2) : part; });
}

void extend_property(Table& properties, std::string_view name, const Text& more, bool before = false) {
    if (more.empty()) return;
    if (!before || properties.text(name).empty()) return properties.append(name, more);
    Text list = more;
    append_entry(list, properties.text(name));
    properties.set(name, std::move(list));
}

std::optional<TargetKind> library_kind(std::string_view word) {
    if (word == "STATIC") return TargetKind::static_library;
    if (word == "SHARED" || word == "MODULE") return TargetKind::shared_library;
    if (word == "OBJECT") return TargetKind::object_library;
    if (word == "INTERFACE") return TargetKind::interface_library;
    return word == "UNKNOWN" ? std::optional(TargetKind::unknown) : std::nullopt;
}

TargetKind default_library_kind(Interpreter& interpreter) {
    const Truth shared = truth_of(interpreter.variables.scope().text("BUILD_SHARED_LIBS").str());
    if (shared == Truth::unknown) return TargetKind::unknown;
    return shared == Truth::yes ? TargetKind::shared_library : TargetKind::static_library;
}

void run_add_target(Interpreter& interpreter, const Call& call, bool executable) {
    if (call[1] == "ALIAS") {
        for (DeclaredTarget* target : interpreter.build.targets_named(call[2]))
            interpreter.build.target_names.add(call[0], target);
        return;
    }
    TargetKind kind = executable ? TargetKind::executable : default_library_kind(interpreter);
    std::size_t first_source = 1;
    for (; first_source < call.size(); ++first_source) {
        const Item word = item_of(call.text(first_source));
        if (const auto named = library_kind(word.text.str())) kind = word.certain() ? *named : TargetKind::unknown;
        else if (!is_one_of(word.text.str(), {"EXCLUDE_FROM_ALL", "WIN32", "MACOSX_BUNDLE", "IMPORTED", "GLOBAL"}))
            break;
    }
    if (!executable && first_source == 1 && !item_of(call.text(1)).text.known()) kind = TargetKind::unknown;
    DeclaredTarget& target = declare_target(interpreter, call, kind, call.has("IMPORTED"));
    extend_property(target.properties, "SOURCES", join_list(call.from(first_source)));
}

/// A command's argument as the property stores it.
Text as_stored(const Interpreter& interpreter, std::string_view property, const Text& value) {
    if (property == "COMPILE_DEFINITIONS") return without_define_flag(value);
    const bool is_anchored = property.ends_with("_DIRECTORIES") || property == "PRECOMPILE_HEADERS" ||
                             (property == "SOURCES" && interpreter.policies.is_new(Policy::relative_target_sources));
    return is_anchored ? anchored(interpreter, value) : value;
}

/// The `target_…` commands that add to a property and to its `INTERFACE_` form.
void add_requirements(Interpreter& interpreter, const Call& call, const std::string& property) {
    const Keywords keywords(call.from(1), {"PUBLIC", "PRIVATE", "INTERFACE", "BEFORE", "FILE_SET"});
    change_target(interpreter, call.text(0), [&](DeclaredTarget& target) {
        for (const auto& [scope, values] : keywords.sections()) {
            // What comes before any scope is SYSTEM, AFTER, or a scope that is not known.
            const bool is_open = scope.empty() && !std::ranges::all_of(values, &Text::known);
            if (is_open) extend_property(target.properties, property, call.unknown_result());
            if (is_one_of(scope, {"", "BEFORE", "FILE_SET"})) continue;
            Text list;
            for (const Text& value : values)
                if (!value.empty()) append_entry(list, as_stored(interpreter, property, value));
            if (scope != "INTERFACE") extend_property(target.properties, property, list, keywords.has("BEFORE"));
            if (scope != "PRIVATE")
                extend_property(target.properties, "INTERFACE_" + property, list, keywords.has("BEFORE"));
        }
    });
}

void run_target_sources(Interpreter& interpreter, const Call& call) {
    add_requirements(interpreter, call, "SOURCES");
    // The base folders of a set of headers are include folders too.
    if (!call.has("FILE_SET")) return;
    const Keywords keywords(call.from(1), {"PUBLIC", "PRIVATE", "INTERFACE", "BASE_DIRS", "FILES", "TYPE"});
    Call folders{call.command, {call.text(0), call.text(1)}};
    append_all(folders.arguments, keywords.has("BASE_DIRS") ? keywords.all("BASE_DIRS") : Texts{call.result(".")});
    add_requirements(interpreter, folders, "INCLUDE_DIRECTORIES");
}

void run_compile_features(Interpreter& interpreter, const Call& call) {
    for (const Text& feature : call.from(1))
        if (feature.str().starts_with("cuda_")) observe_feature(interpreter, feature.str(), feature.origin());
    add_requirements(interpreter, call, "COMPILE_FEATURES");
}

Text wrapped(std::string_view opening, const Text& inside) {
    return (Text(opening, inside.origin_at(0)) += inside).append(">", inside.origin_at(0));
}

/// Turns `debug x` and `optimized x` into generator expressions.
Text link_items(std::span<const Text> words) {
    Text items;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at].str();
        if (word.empty() || word == "general") continue;
        if (at + 1 < words.size() && (word == "debug" || word == "optimized"))
            append_entry(items,
                         wrapped(word == "debug" ? "$<$<CONFIG:Debug>:" : "$<$<NOT:$<CONFIG:Debug>>:", words[++at]));
        else append_entry(items, words[at]);
    }
    return items;
}

void run_target_link_libraries(Interpreter& interpreter, const Call& call) {
    const Keywords keywords(
        call.from(1), {"PUBLIC", "PRIVATE", "INTERFACE", "LINK_PUBLIC", "LINK_PRIVATE", "LINK_INTERFACE_LIBRARIES"});
    change_target(interpreter, call.text(0), [&](DeclaredTarget& target) {
        const bool has_own_link = target.kind == TargetKind::shared_library || target.kind == TargetKind::executable;
        for (const auto& [scope, values] : keywords.sections()) {
            const Text items = link_items(values);
            if (items.empty()) continue;
            if (!contains(scope, "INTERFACE")) target.properties.append("LINK_LIBRARIES", items);
            if (!scope.ends_with("PRIVATE")) target.properties.append("INTERFACE_LINK_LIBRARIES", items);
            else if (!has_own_link)
                target.properties.append("INTERFACE_LINK_LIBRARIES", wrapped("$<LINK_ONLY:", items));
        }
    });
}

void run_add_dependencies(Interpreter& interpreter, const Call& call) {
    change_target(interpreter, call.text(0), [&](DeclaredTarget& target) {
        extend_property(target.properties, hidden::ordered_after, join_list(call.from(1)));
    });
}

const std::initializer_list<std::string_view> custom_keywords = {
    "OUTPUT",
    "COMMAND",
    "MAIN_DEPENDENCY",
    "DEPENDS",
    "BYPRODUCTS",
    "IMPLICIT_DEPENDS",
    "WORKING_DIRECTORY",
    "COMMENT",
    "DEPFILE",
    "JOB_POOL",
    "VERBATIM",
    "APPEND",
    "USES_TERMINAL",
    "COMMAND_EXPAND_LISTS",
    "TARGET",
    "PRE_BUILD",
    "PRE_LINK",
    "POST_BUILD",
    "SOURCES",
    "ALL",
};

/// False for a step that only looks at the files that it names, such as a formatter's or an archiver's.
bool may_build_with_inputs(const Call& call, const Keywords& keywords) {
    const auto mentions = [](const Text& text, std::string_view parts) {
        return std::ranges::any_of(split_words(parts),
                                   [&](std::string_view part) { return icontains(text.str(), part); });
    };
    bool may_build = call.command.name != "add_custom_target" || keywords.has("BYPRODUCTS");
    for (const auto& [keyword, words] : keywords.sections()) {
        if (words.empty() || !is_one_of(keyword, {"", "COMMAND"})) continue;
        const Text program(paths::filename(words.front().str()), {});
        if (mentions(program, "format tidy lint cppcheck doxygen astyle uncrustify")) return false;
        // A copy serves a program that compiles the file when it runs.
        may_build = may_build || !program.known() || mentions(program, "nvcc clang hipcc") || call.has("copy") ||
                    call.has("copy_if_different");
    }
    return may_build;
}

/// Notes which files a custom command makes and takes, and returns its command lines.
Text record_custom_command(Interpreter& interpreter, const Call& call, std::size_t first) {
    const Keywords keywords(call.from(first), custom_keywords);
    const Directory& directory = interpreter.directory();
    const bool may_build = may_build_with_inputs(call, keywords);
    Text lines;
    for (const auto& [keyword, values] : keywords.sections()) {
        const bool names_outputs = keyword == "OUTPUT" || keyword == "BYPRODUCTS";
        for (const Text& value : values) {
            if (!names_outputs && !contains(value.str(), ".cu")) continue;
            const std::string path = item_of(value).text.str();
            if (names_outputs) interpreter.build.custom_outputs.insert(paths::resolve(directory.binary, path));
            else if (path.ends_with(".cu") && is_one_of(keyword, {"", "COMMAND", "MAIN_DEPENDENCY", "DEPENDS"}) &&
                     may_build)
                interpreter.build.custom_inputs.insert(paths::resolve(directory.source, path));
        }
        if (keyword == "COMMAND") append_entry(lines, join_list(values, " "));
    }
    return lines;
}

void run_add_custom_command(Interpreter& interpreter, const Call& call) {
    const Text lines = record_custom_command(interpreter, call, 0);
    if (call[0] == "TARGET")
        change_target(interpreter, call.text(1),
                      [&](DeclaredTarget& target) { extend_property(target.properties, hidden::build_steps, lines); });
}

void run_add_custom_target(Interpreter& interpreter, const Call& call) {
    DeclaredTarget& target = declare_target(interpreter, call, TargetKind::utility);
    extend_property(target.properties, hidden::build_steps, record_custom_command(interpreter, call, 1));
}

void run_include_directories(Interpreter& interpreter, const Call& call) {
    Directory& directory = interpreter.directory();
    Text folders;
    for (const Text& folder : call.arguments)
        if (!folder.empty() && !is_one_of(folder.str(), {"BEFORE", "AFTER", "SYSTEM"}))
            append_entry(folders, anchored(interpreter, folder));
    extend_property(directory.properties, "INCLUDE_DIRECTORIES", folders, call[0] == "BEFORE");
    // Unlike its kin, it also reaches the targets that the folder already has.
    for (DeclaredTarget* target : directory.targets)
        extend_property(target->properties, "INCLUDE_DIRECTORIES", folders, call[0] == "BEFORE");
}

void run_link_directories(Interpreter& interpreter, const Call& call) {
    for (const Text& folder : call.arguments)
        if (!is_one_of(folder.str(), {"BEFORE", "AFTER"}))
            extend_property(interpreter.directory().properties, "LINK_DIRECTORIES", anchored(interpreter, folder));
}

/// The NAME or NAME=VALUE of a lone `-D` flag; empty for other flags.
Text definition_in(const Text& flag) {
    const Item item = item_of(flag);
    const std::string_view word = item.text.str();
    const bool defines = (word.starts_with("-D") || word.starts_with("/D")) && word.size() > 2 &&
                         !contains(word.substr(0, word.find('=')), " ");
    return defines ? item.substr(2).marked() : Text();
}

void run_add_definitions(Interpreter& interpreter, const Call& call) {
    Table& properties = interpreter.directory().properties;
    for (const Text& flag : call.arguments) {
        // A package's `…_DEFINITIONS` holds what its name says.
        const bool from_package = unknown_cause(flag.str()).ends_with("_DEFINITIONS");
        if (const Text definition = from_package ? flag : definition_in(flag); !definition.empty())
            properties.append("COMPILE_DEFINITIONS", definition);
        else extend_property(properties, hidden::definition_flags, flag);
    }
}

void run_remove_definitions(Interpreter& interpreter, const Call& call) {
    Table& properties = interpreter.directory().properties;
    for (const Text& flag : call.arguments) {
        const Text definition = definition_in(flag);
        const std::string_view property = definition.empty() ? hidden::definition_flags : "COMPILE_DEFINITIONS";
        interpreter.budget.spend_on_list(properties.text(property));
        Texts entries = split_list(properties.text(property));
        std::erase_if(entries,
                      [&](const Text& entry) { return entry.str() == (definition.empty() ? flag : definition).str(); });
        properties.set(property, join_list(entries));
    }
}

void run_add_compile_definitions(Interpreter& interpreter, const Call& call) {
    for (const Text& definition : call.arguments)
        extend_property(interpreter.directory().properties, "COMPILE_DEFINITIONS", without_define_flag(definition));
}

} // namespace

void add_target_commands(CommandTable& table) {
    using In = Interpreter&;
    using With = const Call&;
    table["add_executable"] = [](In in, With call) { run_add_target(in, call, true); };
    table["add_library"] = [](In in, With call) { run_add_target(in, call, false); };
    table["add_custom_command"] = run_add_custom_command;
    table["add_custom_target"] = run_add_custom_target;
    table["add_dependencies"] = run_add_dependencies;

    table["target_sources"] = run_target_sources;
    table["target_link_libraries"] = run_target_link_libraries;
    table["target_compile_features"] = run_compile_features;
    table["target_compile_definitions"] = [](In in, With call) { add_requirements(in, call, "COMPILE_DEFINITIONS"); };
    table["target_compile_options"] = [](In in, With call) { add_requirements(in, call, "COMPILE_OPTIONS"); };
    table["target_link_options"] = [](In in, With call) { add_requirements(in, call, "LINK_OPTIONS"); };
    table["target_include_directories"] = [](In in, With call) { add_requirements(in, call, "INCLUDE_DIRECTORIES"); };
    table["target_link_directories"] = [](In in, With call) { add_requirements(in, call, "LINK_DIRECTORIES"); };
    table["target_precompile_headers"] = [](In in, With call) { add_requirements(in, call, "PRECOMPILE_HEADERS"); };

    table["include_directories"] = run_include_directories;
    table["link_directories"] = run_link_directories;
    table["add_definitions"] = run_add_definitions;
    table["remove_definitions"] = run_remove_definitions;
    table["add_compile_definitions"] = run_add_compile_definitions;
    table["add_compile_options"] = [](In in, With call) {
        extend_property(in.directory().properties, "COMPILE_OPTIONS", join_list(call.arguments));
    };
    table["add_link_options"] = [](In in, With call) {
        extend_property(in.directory().properties, "LINK_OPTIONS", join_list(call.arguments));
    };
    table["link_libraries"] = [](In in, With call) {
        extend_property(in.directory().properties, "LINK_LIBRARIES", link_items(call.arguments));
    };
}

} // namespace cudagen::cmake
