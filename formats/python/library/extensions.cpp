#include "formats/python/language/operators.h"
#include "formats/python/library/library.h"
#include "model/commands/words.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <array>

namespace cudagen::python {
namespace {

constexpr std::array<std::string_view, 10> extension_parameters{
    "name",         "sources",   "include_dirs",         "define_macros", "undef_macros",
    "library_dirs", "libraries", "runtime_library_dirs", "extra_objects", "extra_compile_args"};

Text as_word(const Text& text, const std::string& doubt) {
    return doubt.empty() || text.empty() ? text : possible_entry(text, doubt);
}

/// A string counts as a list of one.
std::vector<Text> words_of(const Value& list, const Heap& heap) {
    if (list.is(Value::Kind::none)) return {};
    const Items items = list.is_text() ? Items{{list}} : heap.visited(list);
    return transformed(items, [](const Item& item) { return as_word(item.value.as_text(), item.doubt); });
}

/// As the member of an object or a dictionary, to which an unknown key may add.
Value member_of(const Value& owner, std::string_view name, const Heap& heap) {
    const Items& items = heap.items(owner);
    if (const Item* item = find_item(items, name)) return item->value;
    for (const Item& item : items)
        if (!item.key.is_known()) return item.value;
    return {};
}

std::vector<Text> macro_options(const Value& extension, const Heap& heap) {
    std::vector<Text> options;
    for (const Item& macro : heap.visited(member_of(extension, "define_macros", heap))) {
        const Items parts = heap.visited(macro.value);
        Text option("-D", parts.empty() ? Origin() : parts.front().value.text.origin());
        for (const Item& part : parts)
            if (!part.value.is(Value::Kind::none))
                option.append(&part == parts.data() ? "" : "=", option.origin()) += part.value.as_text();
        options.push_back(as_word(option, macro.doubt));
    }
    for (const Item& name : heap.visited(member_of(extension, "undef_macros", heap)))
        options.push_back(as_word(Text("-U", name.value.text.origin()) += name.value.as_text(), name.doubt));
    return options;
}

Extension started(const Text& name, const Origin& origin, Interpreter& python) {
    Extension extension{
        .name = readable(name.str()), .origin = origin, .certain = python.is_certain(), .folder = python.folder};
    if (const Item* list = find_item(python.heap.items(python.environment), architecture_variable))
        extension.architecture_list = list->doubt.empty() ? list->value.as_text() : Text::unknown(list->doubt, origin);
    return extension;
}

Extension described(const Value& made, Interpreter& python) {
    const Heap& heap = python.heap;
    const auto member = [&](std::string_view name) { return member_of(made, name, heap); };
    Extension extension = started(member("name").as_text(), made.text.origin(), python);
    extension.is_for_cuda = made.str() == "CUDAExtension";
    extension.sources = words_of(member("sources"), heap);
    extension.include_folders = words_of(member("include_dirs"), heap);
    extension.macros = macro_options(made, heap);
    extension.libraries = words_of(member("libraries"), heap);
    extension.library_folders = words_of(member("library_dirs"), heap);
    extension.link_flags = words_of(member("extra_link_args"), heap);
    const Value flags = member("extra_compile_args");
    extension.host_flags = words_of(flags.has_keys() ? member_of(flags, "cxx", heap) : flags, heap);
    extension.nvcc_flags = words_of(flags.has_keys() ? member_of(flags, "nvcc", heap) : flags, heap);
    for (const Value& option : {member("dlink"), member("dlink_libraries")})
        extension.links_device_code = extension.links_device_code || as_boolean(option, heap).str() != "False";
    if (flags.has_keys() && find_item(heap.items(flags), "nvcc_dlink") != nullptr) extension.links_device_code = true;
    if (python.has_own_build_step)
        for (std::vector<Text>* list : {&extension.host_flags, &extension.nvcc_flags})
            list->push_back(Text::unknown("what the script's own build class does", extension.origin));
    return extension;
}

Value make_extension(std::string_view function, const Call& call) {
    Heap& heap = call.python.heap;
    Value made = heap.make(Value::Kind::object, call.keywords);
    made.text = {function, call.origin};
    for (std::size_t at = 0; at < extension_parameters.size(); ++at) {
        const Value given = call.argument(at, extension_parameters.at(at));
        heap.put(made, extension_parameters.at(at), given.is(Value::Kind::none) ? heap.make(Value::Kind::list) : given);
    }
    if (!call.open_because.empty()) heap.add(made, Item::any_number(call.open_because));
    return made;
}

void set_up(const Call& call) {
    Interpreter& python = call.python;
    Outcome& outcome = python.outcome;
    outcome.calls_setup = true;
    for (const std::string_view name : {"setup_requires", "install_requires"})
        append_all(outcome.requirements, words_of(call.keyword(name), python.heap));
    const Item* modules = find_item(call.keywords, "ext_modules");
    if (modules == nullptr) outcome.open_because = call.open_because;
    if (modules == nullptr || modules->value.is(Value::Kind::none)) return;
    for (const Item& item : python.heap.visited(modules->value)) {
        if (!item.value.is(Value::Kind::object))
            outcome.open_because = unknown_from({item.value}, "ext_modules", python).cause();
        if (!item.value.is(Value::Kind::object) || !is_one_of(item.value.str(), {"CUDAExtension", "CppExtension"}))
            continue;
        python.budget.spend(1000);
        Extension& extension = outcome.extensions.emplace_back(described(item.value, python));
        extension.certain = extension.certain && item.doubt.empty() && modules->doubt.empty();
    }
}

/// load() hands its flags to a shell as they are, so one string may hold several.
std::vector<Text> shell_words(const std::vector<Text>& flags) {
    std::vector<Text> words;
    for (const Text& flag : flags)
        append_all(words, split_command_line(flag, Quoting::shell));
    return words;
}

void load(const Call& call) {
    const Heap& heap = call.python.heap;
    Extension extension = started(call.argument(0, "name").as_text(), call.origin, call.python);
    extension.is_loaded = true;
    extension.sources = words_of(call.argument(1, "sources"), heap);
    extension.host_flags = shell_words(words_of(call.argument(2, "extra_cflags"), heap));
    extension.nvcc_flags = shell_words(words_of(call.argument(3, "extra_cuda_cflags"), heap));
    extension.include_folders = words_of(call.keyword("extra_include_paths"), heap);
    extension.link_flags = words_of(call.keyword("extra_ldflags"), heap);
    extension.is_for_cuda = call.keyword("with_cuda").number != 0;
    for (const Text& source : extension.sources)
        extension.is_for_cuda = extension.is_for_cuda || contains(source.str(), ".cu") || !source.known();
    call.python.budget.spend(1000);
    call.python.outcome.extensions.push_back(std::move(extension));
}

} // namespace

std::optional<Value> call_build_function(std::string_view name, const Call& call) {
    if (is_one_of(name, {"torch.utils.cpp_extension.CUDAExtension", "torch.utils.cpp_extension.CppExtension",
                         "setuptools.Extension", "setuptools.extension.Extension", "distutils.core.Extension"}))
        return make_extension(name.substr(name.rfind('.') + 1), call);
    if (name == "setuptools.setup" || name == "distutils.core.setup") set_up(call);
    else if (name == "torch.utils.cpp_extension.load") load(call);
    else if (name == "torch.utils.cpp_extension.load_inline")
        call.python.outcome.open_because = call.python.here("the code in strings");
    else return std::nullopt;
    return Value::unknown("the built extension");
}

} // namespace cudagen::python
