#include "formats/python/library/library.h"

#include "formats/python/language/operators.h"
#include "support/collections.h"
#include "support/text/strings.h"

namespace cudagen::python {
namespace {

/// Code that is not read may change the collections that it is given.
Value call_unknown(const std::string& cause, const Call& call) {
    std::vector<Value> given = call.arguments;
    append_all(given, transformed(call.keywords, &Item::value));
    for (const Value& value : given)
        if (value.is(Value::Kind::list) || value.has_keys()) call.python.heap.add(value, Item::any_number(cause));
    call.python.outcome.makes_files = true;
    return call.python.unknown_result(cause);
}

std::optional<Value> version_attribute(const Value& version, std::string_view name, Interpreter& python) {
    auto numbers = transformed(numbers_of_version(version.str()), [](int number) { return Value::of_number(number); });
    if (name == "release" || name == "version") return python.heap.make_list(numbers, Value::Kind::tuple);
    numbers.resize(3, Value::of_number(0));
    if (is_one_of(name, {"major", "minor", "micro"})) return numbers[name == "major" ? 0 : name == "minor" ? 1 : 2];
    if (name == "base_version" || name == "public") return Value::of(version.text);
    return std::nullopt;
}

} // namespace

Value imported(const std::string& name, Interpreter& python) {
    for (const auto find : {system_value, torch_value})
        if (std::optional<Value> value = find(name, python)) return std::move(*value);
    return {Value::Kind::imported, {name, {}}};
}

bool is_always_installed(std::string_view name) {
    return is_one_of(name.substr(0, name.find('.')),
                     {"__future__", "ast",        "collections", "copy",      "datetime", "functools",
                      "glob",       "io",         "itertools",   "json",      "logging",  "multiprocessing",
                      "os",         "packaging",  "pathlib",     "platform",  "re",       "setuptools",
                      "shutil",     "subprocess", "sys",         "sysconfig", "torch",    "typing",
                      "warnings"});
}

std::vector<std::string_view> members_of(std::string_view module) {
    if (module == "torch.utils.cpp_extension.") return {"CUDAExtension", "CppExtension", "load", "include_paths"};
    if (module == "setuptools.") return {"setup", "Extension"};
    return {};
}

Value attribute_of(const Value& owner, const std::string& name, Interpreter& python) {
    if (owner.is(Value::Kind::imported)) return imported(owner.str() + '.' + name, python);
    std::optional<Value> value;
    if (owner.is(Value::Kind::path)) value = path_attribute(owner, name, python);
    if (owner.is(Value::Kind::version) && owner.is_known()) value = version_attribute(owner, name, python);
    if (owner.is(Value::Kind::object))
        if (const Item* item = find_item(python.heap.items(owner), name)) value = item->value;
    return value ? *value : unknown_from({owner}, "." + name, python);
}

Value call_library(const Value& function, const Call& call) {
    if (!function.is(Value::Kind::imported))
        return call_unknown(unknown_from({function}, "the call", call.python).cause(), call);
    const std::string& name = function.str();
    for (const auto find :
         {call_builtin, call_file_function, call_system_function, call_torch_function, call_build_function})
        if (std::optional<Value> value = find(name, call)) return std::move(*value);
    const bool is_built_in = !contains(name, ".") && !contains(name, "_") && name != "exec";
    if (!is_built_in && !is_always_installed(name)) return call_unknown(call.python.here(name + "()"), call);
    return call.python.unknown_result(unknown_from(call.arguments, name + "()", call.python).cause());
}

Value call_method(const Value& owner, std::string_view name, const Call& call) {
    std::optional<Value> value;
    if (owner.is(Value::Kind::path)) value = call_path_method(owner, name, call);
    else if (owner.is_text()) value = call_string_method(owner.text, name, call);
    else if (owner.is_sequence()) value = call_list_method(owner, name, call);
    else if (owner.is(Value::Kind::dict)) value = call_dict_method(owner, name, call);
    if (value) return *value;
    std::vector<Value> inputs{owner};
    append_all(inputs, call.arguments);
    const std::string cause = unknown_from(inputs, std::string(name) + "()", call.python).cause();
    if (name.starts_with("write")) call.python.outcome.makes_files = true;
    return call.python.unknown_result(cause);
}

} // namespace cudagen::python
