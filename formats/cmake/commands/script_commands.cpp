// The commands that bring in other code, or steer the run as a whole.
#include "formats/cmake/commands/commands.h"
#include "formats/cmake/modules/modules.h"
#include "formats/cmake/values/partial.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// `3.18` or `3.18...3.30`.
std::optional<MinimumVersion> read_version_range(const Text& range) {
    const std::size_t dots = range.str().find("...");
    const auto lower = Version::parse(range.str().substr(0, dots));
    const auto upper = dots == std::string::npos ? lower : Version::parse(range.str().substr(dots + 3));
    if (!lower || !upper) return std::nullopt;
    return MinimumVersion{*lower, *upper, range.origin()};
}

void apply_policy_version(Interpreter& interpreter, Version version) {
    interpreter.policies.set_version(version);
    for (const Policy policy : {Policy::option_honours_variable, Policy::msvc_runtime_property,
                                Policy::cuda_architectures, Policy::cache_keeps_variable, Policy::find_cuda_removed}) {
        const Text& chosen = interpreter.variables.scope().text(
            fmt::format("CMAKE_POLICY_DEFAULT_CMP{:04}", static_cast<std::size_t>(policy)));
        if (!chosen.empty() && !interpreter.policies.is_new(policy))
            interpreter.policies.set(policy, chosen.str() == "NEW");
    }
}

void run_minimum_required(Interpreter& interpreter, const Call& call) {
    auto minimum = read_version_range(call.text(1));
    if (!minimum) return;
    const auto floor = Version::parse(interpreter.variables.str("CMAKE_POLICY_VERSION_MINIMUM"));
    minimum->policies = std::max(minimum->policies, floor.value_or(Version{}));
    apply_policy_version(interpreter, minimum->policies);
    interpreter.variables.define("CMAKE_MINIMUM_REQUIRED_VERSION", minimum->version.str());
    if (interpreter.is_certain() && !interpreter.is_version_guarded())
        interpreter.facts.minimum_versions.push_back(*minimum);
}

void run_policy(Interpreter& interpreter, const Call& call) {
    const auto policy = Policies::parse(call[1]);
    if (call[0] == "SET" && policy) {
        interpreter.policies.set(*policy, call[2] == "NEW");
    } else if (call[0] == "GET" && policy) {
        interpreter.variables.define(call[2], interpreter.policies.state(*policy));
    } else if (const auto range = read_version_range(call.text(1)); range && call[0] == "VERSION") {
        apply_policy_version(interpreter, range->policies);
    } else if (call[0] == "PUSH") {
        interpreter.saved_policies.push_back(interpreter.policies);
    } else if (call[0] == "POP" && !interpreter.saved_policies.empty()) {
        interpreter.policies = interpreter.saved_policies.back();
        interpreter.saved_policies.pop_back();
    }
}

/// False if the file cannot be read.
bool include_file(Interpreter& interpreter, const Call& call, const std::string& name, bool is_module) {
    const SourceFile* file = is_module ? find_module(interpreter, name) : nullptr;
    if (is_module && file == nullptr && include_standard_module(interpreter, name, call)) return true;
    const std::string path = file != nullptr ? file->path() : interpreter.absolute({name, {}}).str();
    if (interpreter.build.written_files.find(path) != nullptr) {
        const auto code = interpreter.files.read(path);
        if (code) interpreter.run_generated(*code, call);
        return code.has_value();
    }
    if (file == nullptr) file = interpreter.files.load(path);
    if (file == nullptr) return false;
    // A copy of FindCUDA does what CMake's own does, but mostly by asking the machine.
    if (paths::filename(path) == "FindCUDA.cmake") {
        interpreter.build.has_own_find_cuda = true;
        load_find_cuda(interpreter, call);
    } else {
        interpreter.run_file(*file, !call.has("NO_POLICY_SCOPE"));
    }
    return true;
}

void run_include(Interpreter& interpreter, const Call& call) {
    const Item name = item_of(call.text(0));
    const bool is_module = name.text.known() && !paths::is_absolute(name.text.str());
    interpreter.perhaps(name.text.known() ? name.doubt : "", [&] {
        const bool found = include_file(interpreter, call, name.text.str(), is_module);
        const Text result = Keywords(call.from(1), {"RESULT_VARIABLE"}).one("RESULT_VARIABLE");
        if (!result.empty()) interpreter.variables.set(result.str(), found ? name.text : call.result("NOTFOUND"));
        if (found || call.has("OPTIONAL")) return;
        const std::string file = readable(paths::filename(name.text.str()));
        expose_to_unread_code(interpreter, file);
        if (name.text.known()) interpreter.note_missing(interpreter.absolute(name.text).str(), file);
    });
}

void run_include_guard(Interpreter& interpreter, const Call& call) {
    const std::string key = "<included> " + interpreter.variables.str("CMAKE_CURRENT_LIST_FILE");
    Table* table = &interpreter.variables.scope();
    if (call[0] == "GLOBAL") table = &interpreter.build.properties;
    else if (call[0] == "DIRECTORY") table = &interpreter.directory().variables;
    const Truth seen = is_set(table->find(key));
    table->set(key, Text());
    if (seen != Truth::no)
        interpreter.perhaps(seen == Truth::yes ? "" : "include_guard()", [&] { interpreter.leave_file(); });
}

void run_add_subdirectory(Interpreter& interpreter, const Call& call) {
    const Directory& here = interpreter.directory();
    const Keywords keywords(call.arguments, {"EXCLUDE_FROM_ALL", "SYSTEM"});
    const Text source = absolute_path(here.source, call.text(0));
    const std::string binary =
        keywords.leading().size() > 1 ? call[1] : paths::relative(item_of(source).text.str(), here.source);
    add_folder(interpreter, source, paths::resolve(here.binary, binary));
}

void run_subdirs(Interpreter& interpreter, const Call& call) {
    for (const Text& folder : call.arguments)
        run_add_subdirectory(interpreter, {call.command, {folder}});
}

void run_message(Interpreter& interpreter, const Call& call) {
    if (call[0] == "FATAL_ERROR" || call[0] == "SEND_ERROR")
        interpreter.fail(call.command.span, join_list(call.from(1), "").str());
}

void run_cmake_language(Interpreter& interpreter, const Call& call) {
    if (call[0] == "CALL") {
        interpreter.invoke(to_lower(call[1]), {call.command, copy_of(call.from(2))});
    } else if (call[0] == "EVAL") {
        interpreter.run_generated(join_list(call.from(2), " "), call);
    } else if (call[0] == "DEFER" && call.has("CALL")) {
        Directory* directory = &interpreter.directory();
        while (call[1] == "DIRECTORY" && directory->source != call[2] && directory->parent != nullptr)
            directory = directory->parent;
        directory->deferred.push_back({call.command, copy_of(call.from(call.index_of("CALL") + 1))});
    } else if (call[0] == "GET_MESSAGE_LOG_LEVEL") {
        interpreter.variables.define(call[1], "STATUS");
    }
}

} // namespace

const SourceFile* find_module(Interpreter& interpreter, const std::string& name) {
    const Text& folders = interpreter.variables.text("CMAKE_MODULE_PATH");
    interpreter.budget.spend_on_list(folders);
    for (const Item& folder : items_of(folders))
        if (const SourceFile* file =
                interpreter.files.load(paths::resolve(interpreter.resolve(folder.text.str()), name + ".cmake")))
            return file;
    return nullptr;
}

void add_folder(Interpreter& interpreter, const Text& source, const std::string& binary) {
    const Item folder = item_of(source);
    interpreter.budget.spend(100);
    if (const SourceFile* lists = interpreter.files.load(folder.text.str() + "/CMakeLists.txt"))
        return interpreter.perhaps(folder.doubt, [&] { interpreter.run_directory(*lists, binary); });
    // It has a scope of its own, so all that it can leave behind is targets, commands and cache entries.
    const std::string name = readable(paths::filename(folder.text.str()));
    interpreter.variables.expose_to("the folder " + name);
    if (interpreter.files.is_visible(folder.text.str()))
        interpreter.note_missing(folder.text.str(), name + "/CMakeLists.txt");
}

void add_script_commands(CommandTable& table) {
    table["cmake_minimum_required"] = run_minimum_required;
    table["cmake_policy"] = run_policy;
    table["include"] = run_include;
    table["include_guard"] = run_include_guard;
    table["add_subdirectory"] = run_add_subdirectory;
    table["subdirs"] = run_subdirs;
    table["message"] = run_message;
    table["cmake_language"] = run_cmake_language;
}

} // namespace cudagen::cmake
