// find_package(), and the modules that fetch or look for other projects.
#include "formats/cmake/commands/commands.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/language/targets.h"
#include "formats/cmake/modules/modules.h"
#include "formats/cmake/modules/toolkit_layout.h"
#include "support/files/paths.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::cmake {
namespace {

void set_found(Variables& variables, const std::string& package, bool certainly) {
    for (const std::string& name : {package + "_FOUND", to_upper(package) + "_FOUND"})
        variables.set(name, certainly ? Text("TRUE", {}) : Text::unknown(package + "_FOUND", {}));
}

/// False if the toolkit is older than the call asks for, and the call does not insist.
bool accepts_toolkit(Interpreter& interpreter, const Call& call) {
    settle_toolkit(interpreter, call.command.span, call.has("EXACT") && call.has("REQUIRED") ? call.text(1) : Text());
    const auto wanted = Version::parse(call[1].substr(0, call[1].find("...")));
    const Version version = interpreter.build.toolkit.version;
    if (!wanted || wanted->without_patch() <= version) return true;
    if (call.has("REQUIRED"))
        interpreter.fail(call.command.span,
                         fmt::format("the project needs CUDA {}, not {}", wanted->str(), version.str()));
    return call.has("REQUIRED");
}

void find_cuda_package(Interpreter& interpreter, const Call& call) {
    const bool own_copy = find_module(interpreter, "FindCUDA") != nullptr;
    const bool removed = !own_copy && interpreter.policies.is_new(Policy::find_cuda_removed);
    const bool required = call.has("REQUIRED");
    interpreter.build.has_own_find_cuda |= own_copy;
    // That copy is not run, and may declare the CUDA:: targets.
    if (own_copy) interpreter.directory().properties.set(hidden::toolkit_package, Text());
    if (!own_copy && interpreter.is_certain())
        interpreter.facts.find_cuda_uses.push_back({call.text(0).origin(), removed, required});
    // Where its absence is fatal, going on as if it were there shows what else is wrong.
    if (accepts_toolkit(interpreter, call) && (!removed || required)) load_find_cuda(interpreter, call);
    else interpreter.variables.define("CUDA_FOUND", "FALSE");
}

/// What these give is the same on every machine, and projects put it among nvcc's flags.
bool find_system_package(Interpreter& interpreter, const std::string& name) {
    Variables& variables = interpreter.variables;
    const bool windows = interpreter.setup.is_windows();
    if (name == "Threads") {
        variables.define("CMAKE_THREAD_LIBS_INIT", "");
        variables.define(windows ? "CMAKE_USE_WIN32_THREADS_INIT" : "CMAKE_USE_PTHREADS_INIT", "1");
    } else if (name == "OpenMP") {
        for (const std::string language : {"C", "CXX"}) {
            variables.define("OpenMP_" + language + "_FLAGS", windows ? "-openmp" : "-fopenmp");
            variables.define("OpenMP_" + language + "_FOUND", "TRUE");
        }
        variables.define("OpenMP_EXE_LINKER_FLAGS", "");
    } else {
        return false;
    }
    set_found(variables, name, true);
    variables.expect_prefix(name);
    return true;
}

/// LibTorch's package enables CUDA and chooses the architectures itself.
void load_torch(Interpreter& interpreter, const Call& call) {
    const Text unknown = Text::unknown("the package " + call[0], call.origin());
    if (interpreter.variables.scope().find("CMAKE_CUDA_ARCHITECTURES") == nullptr)
        interpreter.variables.set("CMAKE_CUDA_ARCHITECTURES", unknown);
    interpreter.perhaps(unknown_cause(unknown.str()), [&] { enable_language(interpreter, "CUDA", call.command.span); });
    interpreter.variables.append("CMAKE_CUDA_FLAGS", unknown, " ");
}

/// The package's configuration file, where the project itself holds it and says where. Null otherwise.
const SourceFile* find_package_file(Interpreter& interpreter, const Call& call) {
    const std::string& name = call[0];
    // LibTorch's asks the machine for most of what it sets.
    if (call.has("MODULE") || name == "Torch" || name == "Caffe2") return nullptr;
    const Keywords keywords(call.from(1), {"PATHS", "HINTS", "PATH_SUFFIXES", "COMPONENTS", "NAMES"});
    const Table& scope = interpreter.variables.scope();
    const Text roots = join_list(Texts{scope.text(name + "_DIR"), scope.text("CMAKE_PREFIX_PATH"),
                                       join_list(keywords.all("HINTS")), join_list(keywords.all("PATHS"))});
    interpreter.budget.spend_on_list(roots);
    for (const Item& root : items_of(roots)) {
        if (!root.certain() || !paths::is_absolute(root.text.str())) continue;
        for (const std::string& folder : {std::string("."), std::string("cmake"), "lib/cmake/" + name})
            for (const std::string& file : {name + "Config.cmake", to_lower(name) + "-config.cmake"})
                if (const SourceFile* found =
                        interpreter.files.load(paths::resolve(root.text.str(), paths::resolve(folder, file))))
                    return found;
    }
    return nullptr;
}

void find_other_package(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    const std::string& name = call[0];
    const bool required = call.has("REQUIRED");
    if (is_on(variables.scope().text("CMAKE_DISABLE_FIND_PACKAGE_" + name).str()) == Truth::yes)
        return variables.define(name + "_FOUND", "FALSE");
    const bool is_nested = variables.scope().find("<finding> " + name) != nullptr;
    const bool wants_module = !call.has("CONFIG") && !call.has("NO_MODULE") && !is_nested;
    const SourceFile* module = wants_module ? find_module(interpreter, "Find" + name) : nullptr;
    const SourceFile* package = module == nullptr && !is_nested ? find_package_file(interpreter, call) : nullptr;
    if (module != nullptr || package != nullptr) {
        variables.define("CMAKE_FIND_PACKAGE_NAME", name);
        variables.define(name + "_FIND_REQUIRED", required ? "1" : "");
        variables.define("<finding> " + name, "");
        interpreter.run_file(module != nullptr ? *module : *package);
        variables.scope().unset("<finding> " + name);
        if (required || package != nullptr) set_found(variables, name, true);
    } else if (!find_system_package(interpreter, name)) {
        variables.expect_package(name);
        if (name == "Torch" || name == "Caffe2") load_torch(interpreter, call);
        const Value* known = variables.scope().find(name + "_FOUND");
        const bool found = required || (known != nullptr && truth_of(known->text.str()) == Truth::yes);
        if (found || is_set(known) != Truth::yes) set_found(variables, name, found);
    }
}

void run_find_package(Interpreter& interpreter, const Call& call) {
    if (call[0] == "CUDA") find_cuda_package(interpreter, call);
    else if (call[0] != "CUDAToolkit") find_other_package(interpreter, call);
    else if (accepts_toolkit(interpreter, call)) load_cuda_toolkit_package(interpreter, call);
    else interpreter.variables.define("CUDAToolkit_FOUND", "FALSE");
}

void run_handle_standard_args(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    const Keywords keywords(call.from(1), {"REQUIRED_VARS", "VERSION_VAR", "FOUND_VAR", "FAIL_MESSAGE",
                                           "HANDLE_COMPONENTS", "CONFIG_MODE"});
    const Texts needed = keywords.has("REQUIRED_VARS") ? keywords.all("REQUIRED_VARS") : copy_of(call.from(2));
    const auto is_there = [&](const Text& name) { return truth_of(variables.str(name.str())) == Truth::yes; };
    set_found(variables, call[0],
              is_true_constant(variables.scope().text(call[0] + "_FIND_REQUIRED").str()) ||
                  (!needed.empty() && std::ranges::all_of(needed, is_there)));
}

void run_pkg_config(Interpreter& interpreter, const Call& call) {
    interpreter.variables.expect_package(call[0]);
    set_found(interpreter.variables, call[0], call.has("REQUIRED"));
}

/// The content's folders are unknown, and so is all that its CMakeLists.txt would declare.
void run_fetch(Interpreter& interpreter, const Call& call) {
    const bool adds = call.command.name != "fetchcontent_populate";
    for (const Text& name :
         call.command.name == "fetchcontent_makeavailable" ? call.from(0) : call.from(0, call.size() - 1)) {
        const std::string cause = "the download of " + readable(name.str());
        if (adds) interpreter.variables.expose_to(cause);
        for (const char* suffix : {"_SOURCE_DIR", "_BINARY_DIR"})
            interpreter.variables.set(to_lower(name.str()) + suffix, Text::unknown(cause, {}));
        interpreter.variables.define(to_lower(name.str()) + "_POPULATED", "TRUE");
    }
}

void run_get_fetch_properties(Interpreter& interpreter, const Call& call) {
    const std::string name = to_lower(call[0]) + "_POPULATED";
    if (interpreter.variables.scope().find(name) == nullptr) interpreter.variables.define(name, "FALSE");
    for (std::size_t at = 2; at < call.size(); at += 2)
        interpreter.variables.set(call[at], call.unknown_result());
}

void run_get_external_property(Interpreter& interpreter, const Call& call) {
    for (const Text& name : call.from(1))
        interpreter.variables.set(name.str(), call.unknown_result());
}

/// `pybind11_add_module` and its kin make a module library that links the package's own targets.
void run_add_python_module(Interpreter& interpreter, const Call& call) {
    Call add{call.command, {call.text(0), call.result("MODULE")}};
    const auto is_source = [](const Text& word) { return !word.known() || contains(word.str(), "."); };
    std::ranges::copy_if(call.from(1), std::back_inserter(add.arguments), is_source);
    interpreter.invoke("_add_library", add);
    const Text python("Python::Module", call.default_origin());
    interpreter.invoke("_target_link_libraries", {call.command, {call.text(0), call.result("PRIVATE"), python}});
}

} // namespace

bool is_unrelated_package(std::string_view name) {
    return is_one_of_ignoring_case(
        name, {"Threads",   "OpenMP",        "OpenGL",   "GLEW",     "GLUT",    "X11",     "Vulkan",
               "ZLIB",      "PNG",           "JPEG",     "TIFF",     "GTest",   "Catch2",  "fmt",
               "Boost",     "Eigen3",        "Git",      "Doxygen",  "Python",  "Python3", "PythonInterp",
               "PkgConfig", "nlohmann_json", "pybind11", "nanobind", "OpenSSL", "glm"});
}

bool may_have_unseen_targets(const Variables& variables) {
    return !variables.exposure().empty() || !std::ranges::all_of(variables.packages(), is_unrelated_package);
}

void load_cuda_toolkit_package(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    settle_toolkit(interpreter, call.command.span);
    observe_feature(interpreter, "find_package(CUDAToolkit)",
                    find_module(interpreter, "FindCUDAToolkit") == nullptr ? call.origin() : Origin{});
    if (!interpreter.facts.cuda_toolkit_package) interpreter.facts.cuda_toolkit_package = call.command.span;
    set_found(variables, "CUDAToolkit", true);
    variables.define("CUDAToolkit_VERSION", full_toolkit_version(interpreter));
    variables.define("CUDAToolkit_BIN_DIR", toolkit_folder("bin"));
    variables.define("CUDAToolkit_LIBRARY_DIR", toolkit_library_folder(interpreter.setup));
    variables.set_cache_default("CUDA_CUDART", Text(toolkit_library_file(interpreter, "cudart"), {}));
    for (const char* name : {"CUDAToolkit_LIBRARY_ROOT", "CUDAToolkit_TARGET_DIR", "CUDAToolkit_ROOT_DIR"})
        variables.define(name, toolkit_root());
    variables.set("CUDAToolkit_VERSION_PATCH", Text::unknown("CUDAToolkit_VERSION_PATCH", {}));
    define_toolkit_variables(interpreter, "CUDAToolkit");
    interpreter.build.properties.set(hidden::toolkit_targets, Text());
    const bool is_global = call.has("GLOBAL") || variables.scope().find("CMAKE_FIND_PACKAGE_TARGETS_GLOBAL") != nullptr;
    (is_global ? interpreter.build.directories.front() : interpreter.directory())
        .properties.set(hidden::toolkit_package, Text());
}

void add_package_commands(CommandTable& table) {
    table["find_package"] = table["find_dependency"] = run_find_package;
    table["find_package_handle_standard_args"] = run_handle_standard_args;
    table["pkg_check_modules"] = table["pkg_search_module"] = run_pkg_config;
    table["pybind11_add_module"] = table["nanobind_add_module"] = run_add_python_module;
    table["fetchcontent_declare"] = [](Interpreter&, const Call&) {};
    table["fetchcontent_makeavailable"] = table["fetchcontent_populate"] = run_fetch;
    table["fetchcontent_getproperties"] = run_get_fetch_properties;
    table["externalproject_get_property"] = run_get_external_property;
    table["externalproject_add"] = [](Interpreter& interpreter, const Call& call) {
        declare_target(interpreter, call, TargetKind::utility);
    };
}

} // namespace cudagen::cmake
