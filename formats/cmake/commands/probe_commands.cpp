// The commands that ask the machine. Their answers are unknown, except for what every toolkit has.
#include "formats/cmake/commands/commands.h"
#include "formats/cmake/modules/toolkit_layout.h"
#include "support/files/paths.h"

namespace cudagen::cmake {
namespace {

void run_program(Interpreter& interpreter, const Call& call) {
    for (std::size_t at = 0; at + 1 < call.size(); ++at)
        if (call[at].ends_with("_VARIABLE") || call[at] == "RETURN_VALUE")
            interpreter.variables.set(call[at + 1], Text::unknown(call.command.name + "()", call.origin()));
}

void run_try(Interpreter& interpreter, const Call& call) {
    for (std::size_t at = 0; at < (call.command.name == "try_run" ? 2 : 1); ++at)
        if (interpreter.variables.cache.text(call[at]).origin().kind != Origin::Kind::command_line)
            interpreter.variables.cache.set(call[at], Text::unknown(call[at], call.origin()));
    run_program(interpreter, call);
}

/// Empty where the toolkit does not have the file.
std::string find_in_toolkit(const Interpreter& interpreter, std::string_view command, const std::string& name) {
    if (contains(command, "find_library")) return toolkit_library_file(interpreter, name);
    if (command == "find_program") return name == "nvcc" ? nvcc_file(interpreter) : "";
    const bool is_header = is_one_of(name, {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h"});
    return command == "find_path" && is_header ? toolkit_folder("include") : "";
}

/// Empty where the folders that the call names do not settle it.
std::string find_in_project(Interpreter& interpreter, const Call& call, const Keywords& keywords,
                            const std::string& name) {
    if (call.command.name != "find_path" && call.command.name != "find_file") return {};
    for (const auto& [keyword, folders] : keywords.sections()) {
        for (const Text& written : folders) {
            const std::string folder = interpreter.absolute(written).str();
            const std::string path = paths::resolve(folder, name);
            if (is_one_of(keyword, {"", "PATHS", "HINTS"}) && interpreter.files.kind(path) == FileKind::file)
                return call.command.name == "find_path" ? folder : path;
        }
    }
    return {};
}

void run_find(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    const Value* present = variables.scope().find(call[0]);
    if (present != nullptr && !present->maybe_unset && !present->text.str().ends_with("NOTFOUND")) return;
    const Keywords keywords(call.from(1), {"NAMES", "PATHS", "HINTS", "PATH_SUFFIXES", "DOC"});
    const std::string name = keywords.has("NAMES") ? keywords.one("NAMES").str() : call[1];
    std::string path = find_in_toolkit(interpreter, call.command.name, name);
    if (path.empty()) path = find_in_project(interpreter, call, keywords, name);
    variables.cache.set(call[0], path.empty() ? Text::unknown(call[0], call.origin()) : call.result(path));
    if (present != nullptr) variables.scope().unset(call[0]);
}

} // namespace

void add_probe_commands(CommandTable& table) {
    table["execute_process"] = table["exec_program"] = run_program;
    table["try_compile"] = table["try_run"] = run_try;
    table["find_library"] = table["find_path"] = table["find_file"] = table["find_program"] = run_find;
    // A helper of FindCUDA's, which projects call too.
    table["cuda_find_library_local_first"] = run_find;
    table["site_name"] = table["get_test_property"] = [](Interpreter& interpreter, const Call& call) {
        interpreter.variables.set(call.last(), call.unknown_result());
    };
    table["cmake_host_system_information"] = [](Interpreter& interpreter, const Call& call) {
        interpreter.variables.set(call[1], call.unknown_result());
    };
}

} // namespace cudagen::cmake
