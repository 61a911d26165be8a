#include "formats/cmake/commands/commands.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/language/targets.h"
#include "formats/cmake/values/partial.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

using Found = std::optional<Value>;

Found value_in(const Table& table, std::string_view name) {
    const Value* value = table.find(name);
    return value != nullptr ? Found(*value) : std::nullopt;
}

/// Null for a folder that the project has not added.
Directory* directory_at(Interpreter& interpreter, const std::string& path) {
    const std::string folder = interpreter.resolve(path);
    if (folder == interpreter.directory().source) return &interpreter.directory();
    interpreter.budget.spend(interpreter.build.directories.size() / 8);
    const auto is_it = [&](const Directory& other) { return other.source == folder || other.binary == folder; };
    return first_where(interpreter.build.directories, is_it);
}

/// The folders in which a command sets or reads the properties of source files.
std::vector<Directory*> source_scopes(Interpreter& interpreter, const Keywords& keywords) {
    std::vector<Directory*> scopes;
    for (const Text& path : keywords.all("DIRECTORY"))
        if (Directory* directory = directory_at(interpreter, path.str())) scopes.push_back(directory);
    for (const Text& name : keywords.all("TARGET_DIRECTORY"))
        for (const DeclaredTarget* target : interpreter.build.targets_named(name.str()))
            scopes.push_back(target->directory);
    if (scopes.empty()) scopes.push_back(&interpreter.directory());
    return scopes;
}

/// Calls `change` with the table and the key of one property of each of the files.
void change_sources(Interpreter& interpreter, const Keywords& keywords, std::string_view property,
                    const std::function<void(Table&, const std::string&)>& change) {
    for (Directory* scope : source_scopes(interpreter, keywords)) {
        for (const Text& files : keywords.leading()) {
            for (const Item& file : items_of(files)) {
                // A file that may be named here is listed under the same condition, as a rule.
                if (file.text.known())
                    change(scope->source_properties,
                           Directory::source_key(interpreter.resolve(file.text.str()), property));
                // Where the file is not known, neither is how any file of the folder is compiled.
                else scope->source_properties.set(Directory::source_key("", property), file.text);
            }
        }
    }
}

/// The names and values after PROPERTIES. A possible entry among them would put the pairs out of step, so what
/// follows a name up to the next one that looks like a name counts as its value.
std::vector<std::pair<Text, Text>> property_pairs(const Texts& words) {
    std::vector<std::pair<Text, Text>> pairs;
    for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
        auto& [name, value] = pairs.emplace_back(words[at], words[at + 1]);
        while (!value.known() && at + 2 < words.size() && !words[at + 2].known())
            append_entry(value, words[++at + 1]);
    }
    return pairs;
}

/// A property whose name is not known may be any.
void set_target_property(DeclaredTarget& target, const Text& name, const Text& value) {
    if (name.known()) target.properties.set(name.str(), value);
    else if (!item_of(name).text.known() || contains(name.str(), "CUDA_"))
        target.properties.set(hidden::exposed, unknown_like(name));
}

void run_set_target_properties(Interpreter& interpreter, const Call& call) {
    const Keywords keywords(call.arguments, {"PROPERTIES"});
    for (const auto& pair : property_pairs(keywords.all("PROPERTIES"))) {
        observe_setting(interpreter, pair.first, split_list(pair.second));
        for (const Text& target : keywords.leading())
            change_target(interpreter, target, [&](DeclaredTarget& found) {
                interpreter.budget.spend_on(pair.second);
                set_target_property(found, pair.first, pair.second);
            });
    }
}

void run_set_source_files_properties(Interpreter& interpreter, const Call& call) {
    const Keywords keywords(call.arguments, {"PROPERTIES", "DIRECTORY", "TARGET_DIRECTORY"});
    for (const auto& pair : property_pairs(keywords.all("PROPERTIES")))
        change_sources(interpreter, keywords, pair.first.str(), [&](Table& table, const std::string& key) {
            interpreter.budget.spend_on(pair.second);
            table.set(key, pair.second);
        });
}

void run_set_directory_properties(Interpreter& interpreter, const Call& call) {
    for (const auto& [name, value] : property_pairs(Keywords(call.arguments, {"PROPERTIES"}).all("PROPERTIES")))
        interpreter.directory().properties.set(name.str(), value);
}

void run_set_property(Interpreter& interpreter, const Call& call) {
    const std::size_t name_at = call.index_of("PROPERTY") + 1;
    if (name_at >= call.size()) return;
    const Keywords keywords(call.from(1, call.size() + 1 - name_at),
                            {"APPEND", "APPEND_STRING", "DIRECTORY", "TARGET_DIRECTORY"});
    const std::string& name = call[name_at];
    const auto values = call.from(name_at + 1);
    const Text value = join_list(values);
    const auto change = [&](Table& table, const std::string& key) {
        interpreter.budget.spend_on(value);
        const bool appends = keywords.has("APPEND") || keywords.has("APPEND_STRING");
        if (!appends && values.empty()) table.unset(key);
        else if (!appends) table.set(key, value);
        else if (!value.empty()) table.append(key, value, keywords.has("APPEND") ? ";" : "");
    };
    if (call[0] == "GLOBAL") {
        change(interpreter.build.properties, name);
    } else if (call[0] == "SOURCE") {
        change_sources(interpreter, keywords, name, change);
    } else if (call[0] == "DIRECTORY") {
        if (Directory* directory = directory_at(interpreter, keywords.leading().empty() ? "" : call[1]))
            change(directory->properties, name);
    } else if (call[0] == "TARGET") {
        const bool has_lists = std::ranges::any_of(values, [](const Text& each) { return contains(each.str(), ";"); });
        if (has_lists) observe_setting(interpreter, call.text(name_at), split_list(value));
        else observe_setting(interpreter, call.text(name_at), values);
        for (const Text& target : keywords.leading())
            change_target(interpreter, target, [&](DeclaredTarget& found) {
                if (is_known(name)) change(found.properties, name);
                else set_target_property(found, call.text(name_at), value);
            });
    } else if (call[0] == "CACHE" && name == "VALUE") {
        for (const Text& entry : keywords.leading())
            change(interpreter.variables.cache, entry.str());
    }
}

Found target_property(Interpreter& interpreter, const Call& call, const std::string& name,
                      const std::string& property) {
    const auto targets = interpreter.build.targets_named(name);
    if (targets.size() != 1) return Value{call.unknown_result()};
    if (property == "ALIASED_TARGET" && targets[0]->name != name) return Value{call.result(targets[0]->name)};
    return targets[0]->property(property);
}

/// Made on demand: as a stored list, it would be merged anew after each target under an unknown condition.
Text names_of_targets(Interpreter& interpreter, const Directory& directory) {
    interpreter.budget.spend(directory.targets.size());
    Text names;
    for (const DeclaredTarget* target : directory.targets) {
        const Truth present = interpreter.build.target_names.is_present(target->key);
        const Item name{{target->name, target->origin}, present == Truth::yes ? "" : target->doubt};
        if (present != Truth::no) append_entry(names, name.marked());
    }
    return names;
}

Found directory_property(Interpreter& interpreter, const Call& call, const std::string& path,
                         const std::string& property) {
    const Directory* directory = directory_at(interpreter, path);
    if (directory == nullptr || is_one_of(property, {"VARIABLES", "CACHE_VARIABLES", "MACROS", "DEFINITION"}))
        return Value{call.unknown_result()};
    if (property == "BUILDSYSTEM_TARGETS") return Value{names_of_targets(interpreter, *directory)};
    if (property == "PARENT_DIRECTORY")
        return Value{call.result(directory->parent != nullptr ? directory->parent->source : "")};
    if (property == "SOURCE_DIR" || property == "BINARY_DIR")
        return Value{call.result(property == "SOURCE_DIR" ? directory->source : directory->binary)};
    return value_in(directory->properties, property);
}

Found source_property(Interpreter& interpreter, const Call& call, const std::string& file,
                      const std::string& property) {
    const Keywords keywords(call.from(2, 1), {"DIRECTORY", "TARGET_DIRECTORY", "PROPERTY"});
    const std::string path = interpreter.resolve(file);
    if (property == "LOCATION") return Value{call.result(path)};
    Found found = value_in(source_scopes(interpreter, keywords).front()->source_properties,
                           Directory::source_key(path, property));
    return found || property != "LANGUAGE" ? found : Value{call.unknown_result()};
}

Found global_property(Interpreter& interpreter, const Call& call, const std::string& property) {
    if (property == "GENERATOR_IS_MULTI_CONFIG" || property == "IN_TRY_COMPILE") return Value{call.result("0")};
    if (property == "CMAKE_ROLE") return Value{call.result("PROJECT")};
    if (property.ends_with("VARIABLES") || property.ends_with("_KNOWN_FEATURES") || property.starts_with("PACKAGES_"))
        return Value{call.unknown_result()};
    return value_in(interpreter.build.properties, property);
}

/// Sets the output of a query, which is `otherwise` for a property that is not set.
void store_property(Interpreter& interpreter, const Call& call, const Found& found, const std::string& otherwise) {
    if (found) interpreter.budget.spend_on(found->text);
    if (!call.known() || (found && found->maybe_unset && found->text.known()))
        interpreter.variables.set(call[0], call.unknown_result());
    else interpreter.variables.set(call[0], found ? found->text : call.result(otherwise));
}

void run_get_property(Interpreter& interpreter, const Call& call) {
    const Keywords keywords(call.from(2), {"PROPERTY"});
    const std::string name = keywords.one("PROPERTY").str();
    const std::string subject = keywords.leading().empty() ? "" : call[2];
    Found found = Value{call.unknown_result()};
    if (call[1] == "GLOBAL") found = global_property(interpreter, call, name);
    else if (call[1] == "TARGET") found = target_property(interpreter, call, subject, name);
    else if (call[1] == "DIRECTORY") found = directory_property(interpreter, call, subject, name);
    else if (call[1] == "SOURCE") found = source_property(interpreter, call, subject, name);
    else if (call[1] == "VARIABLE") found = value_in(interpreter.variables.scope(), name);
    else if (call[1] == "CACHE" && (name == "VALUE" || interpreter.variables.cache.find(subject) == nullptr))
        found = value_in(interpreter.variables.cache, subject);

    const bool asks = keywords.all("PROPERTY").size() > 1;
    const bool unsure = call.last() != "SET" || (found && (found->maybe_unset || !found->text.known()));
    if (asks) interpreter.variables.set(call[0], unsure ? call.unknown_result() : call.result(found ? "1" : "0"));
    else if (found) store_property(interpreter, call, found, "");
    else interpreter.variables.scope().unset(call[0]);
}

void run_get_target_property(Interpreter& interpreter, const Call& call) {
    store_property(interpreter, call, target_property(interpreter, call, call[1], call[2]), call[0] + "-NOTFOUND");
}

void run_get_source_file_property(Interpreter& interpreter, const Call& call) {
    store_property(interpreter, call, source_property(interpreter, call, call[1], call.last()), "NOTFOUND");
}

void run_get_directory_property(Interpreter& interpreter, const Call& call) {
    const bool elsewhere = call[1] == "DIRECTORY";
    store_property(interpreter, call,
                   directory_property(interpreter, call, elsewhere ? call[2] : "", call[elsewhere ? 3 : 1]), "");
}

void run_get_cmake_property(Interpreter& interpreter, const Call& call) {
    store_property(interpreter, call, global_property(interpreter, call, call[1]), "NOTFOUND");
}

} // namespace

void add_property_commands(CommandTable& table) {
    table["set_property"] = run_set_property;
    table["set_target_properties"] = run_set_target_properties;
    table["set_source_files_properties"] = run_set_source_files_properties;
    table["set_directory_properties"] = run_set_directory_properties;
    table["get_property"] = run_get_property;
    table["get_target_property"] = run_get_target_property;
    table["get_source_file_property"] = run_get_source_file_property;
    table["get_directory_property"] = run_get_directory_property;
    table["get_cmake_property"] = run_get_cmake_property;
}

} // namespace cudagen::cmake
