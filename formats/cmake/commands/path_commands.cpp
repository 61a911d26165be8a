#include "formats/cmake/commands/commands.h"
#include "formats/cmake/values/partial.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

using PathPart = std::optional<std::string>;

std::string_view last_element(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_part(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string_view::npos) return {};
    return path.substr(0, slash == 0 || (slash == 2 && path[1] == ':') ? slash + 1 : slash);
}

PathPart filename_component(std::string_view path, std::string_view part, std::string_view base) {
    const std::string_view name = last_element(path);
    const std::size_t dot =
        std::min(contains(part, "LAST") || part == "NAME_WLE" ? name.rfind('.') : name.find('.'), name.size());
    if (part == "NAME") return std::string(name);
    if (part == "EXT" || part == "LAST_EXT") return std::string(name.substr(dot));
    if (part == "NAME_WE" || part == "NAME_WLE") return std::string(name.substr(0, dot));
    if (part == "ABSOLUTE" || part == "REALPATH") return paths::resolve(base, path);
    if (part != "DIRECTORY" && part != "PATH") return std::nullopt;
    const std::string slashed = replace_all(path, "\\", "/");
    return std::string(folder_part(
        std::string_view(slashed).substr(0, slashed.size() - (slashed.size() > 1 && slashed.ends_with('/') ? 1 : 0))));
}

void run_get_filename_component(Interpreter& interpreter, const Call& call) {
    const std::string base = call[3] == "BASE_DIR" ? interpreter.resolve(call[4]) : interpreter.directory().source;
    const PathPart part = call.known() ? filename_component(call[1], call[2], base) : std::nullopt;
    interpreter.variables.set(call[0], part ? Text(*part, call.text(1).origin()) : call.unknown_result());
}

/// Where the extension starts in a file name. A leading dot starts none.
std::size_t extension_offset(std::string_view name, bool last_only) {
    const std::size_t dot = last_only ? name.rfind('.') : name.find('.', 1);
    return dot == 0 || name == ".." ? name.size() : std::min(dot, name.size());
}

std::string normal_form(std::string_view path) {
    if (path.empty()) return {};
    std::string normal = paths::normalize(path);
    if (normal.empty() || normal == ".") return ".";
    const bool names_folder = is_one_of(last_element(path), {"", ".", ".."});
    return names_folder && !normal.ends_with('/') && last_element(normal) != ".." ? normal + '/' : normal;
}

std::string appended(std::string path, std::span<const Text> elements) {
    for (const Text& element : elements) {
        if (paths::is_absolute(element.str())) path.clear();
        if (!path.empty() && !path.ends_with('/')) path += '/';
        path += element.str();
    }
    return path;
}

PathPart path_element(std::string_view path, std::string_view part, bool last_only) {
    const std::string_view name = last_element(path);
    if (part == "FILENAME") return std::string(name);
    if (part == "EXTENSION") return std::string(name.substr(extension_offset(name, last_only)));
    if (part == "STEM") return std::string(name.substr(0, extension_offset(name, last_only)));
    if (part == "PARENT_PATH") return std::string(folder_part(path));
    return std::nullopt;
}

/// The subcommands of `cmake_path` that change a path.
PathPart changed_path(const std::string& path, std::string_view verb, const Keywords& keywords,
                      const std::string& source) {
    const auto inputs = keywords.has("LAST_ONLY") ? keywords.all("LAST_ONLY") : copy_of(keywords.leading());
    const std::string input = join_list(inputs, "").str();
    const std::string base = keywords.has("BASE_DIRECTORY") ? keywords.one("BASE_DIRECTORY").str() : source;
    const std::string_view name = last_element(path);
    std::string folder = path.substr(0, path.size() - name.size());
    std::string bare = folder + std::string(name.substr(0, extension_offset(name, keywords.has("LAST_ONLY"))));
    if (verb == "APPEND") return appended(path, inputs);
    if (verb == "APPEND_STRING") return path + input;
    if (verb == "REMOVE_FILENAME") return folder;
    if (verb == "REPLACE_FILENAME") return name.empty() ? path : appended(folder, inputs);
    if (verb == "REMOVE_EXTENSION") return bare;
    if (verb == "REPLACE_EXTENSION") return bare + (input.empty() || input.starts_with('.') ? "" : ".") + input;
    if (verb == "NORMAL_PATH") return normal_form(path);
    if (verb == "RELATIVE_PATH") return paths::relative(paths::normalize(path), paths::normalize(base));
    if (verb != "ABSOLUTE_PATH") return std::nullopt;
    const std::string absolute = appended(base, Texts{Text(path, {})});
    return keywords.has("NORMALIZE") ? normal_form(absolute) : absolute;
}

/// The subcommands of `cmake_path` whose last argument is the output.
PathPart path_query(const std::string& path, const Call& call) {
    const std::string& verb = call[0];
    const auto answer = [](bool yes) { return yes ? "ON" : "OFF"; };
    if (verb == "GET") return path_element(path, call[2], call.has("LAST_ONLY"));
    if (verb == "NATIVE_PATH") return path;
    if (verb == "IS_ABSOLUTE" || verb == "IS_RELATIVE")
        return answer(paths::is_absolute(path) == (verb == "IS_ABSOLUTE"));
    if (verb == "IS_PREFIX") return answer(paths::is_inside(paths::normalize(call[2]), paths::normalize(path)));
    if (verb == "COMPARE") return answer((call[1] == call[3]) == (call[2] == "EQUAL"));
    const PathPart part = verb.starts_with("HAS_") ? path_element(path, verb.substr(4), false) : std::nullopt;
    return part ? PathPart(answer(!part->empty())) : std::nullopt;
}

void run_cmake_path(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    const std::string& verb = call[0];
    if (verb == "SET") {
        const Text& path = call.text(call.size() - 1);
        return variables.set(
            call[1], call.has("NORMALIZE") && path.known() ? Text(normal_form(path.str()), path.origin()) : path);
    }
    if (verb == "CONVERT") return variables.set(call[3], call.text(1));
    const Text path = variables.text(call[1]);
    interpreter.budget.spend_on(path);
    const Keywords keywords(call.from(2), {"OUTPUT_VARIABLE", "BASE_DIRECTORY", "NORMALIZE", "LAST_ONLY"});
    PathPart result = changed_path(path.str(), verb, keywords, interpreter.directory().source);
    std::string output = keywords.has("OUTPUT_VARIABLE") ? keywords.one("OUTPUT_VARIABLE").str() : call[1];
    if (!result) {
        result = path_query(path.str(), call);
        output = call.last();
    }
    if (!path.known()) variables.set(output, unknown_like(path));
    else variables.set(output, result && call.known() ? call.result(*result) : call.unknown_result());
}

} // namespace

void add_path_commands(CommandTable& table) {
    table.insert({{"get_filename_component", run_get_filename_component}, {"cmake_path", run_cmake_path}});
}

} // namespace cudagen::cmake
