// project(), enable_language() and the variables that describe the system and its compilers.
#include "formats/cmake/language/observations.h"
#include "formats/cmake/modules/modules.h"
#include "formats/cmake/modules/toolkit_layout.h"
#include "formats/cmake/values/partial.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "toolkit/host_compilers.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::cmake {
namespace {

/// `pairs` holds words of the form NAME=VALUE.
void define_all(Variables& variables, std::string_view pairs) {
    for (const std::string_view pair : split_words(pairs))
        variables.define(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
}

void describe_target_system(Interpreter& interpreter) {
    Variables& variables = interpreter.variables;
    if (variables.scope().find("CMAKE_SIZEOF_VOID_P") != nullptr) return;
    const bool windows = interpreter.setup.is_windows();
    define_all(
        variables,
        windows ? "CMAKE_SYSTEM_NAME=Windows CMAKE_SYSTEM=Windows CMAKE_SYSTEM_PROCESSOR=AMD64 "
                  "CMAKE_HOST_SYSTEM_PROCESSOR=AMD64 CMAKE_EXECUTABLE_SUFFIX=.exe CMAKE_SHARED_LIBRARY_SUFFIX=.dll "
                  "CMAKE_STATIC_LIBRARY_SUFFIX=.lib CMAKE_IMPORT_LIBRARY_SUFFIX=.lib CMAKE_LINK_LIBRARY_SUFFIX=.lib"
                : "CMAKE_SYSTEM_NAME=Linux CMAKE_SYSTEM=Linux CMAKE_SYSTEM_PROCESSOR=x86_64 "
                  "CMAKE_HOST_SYSTEM_PROCESSOR=x86_64 CMAKE_SHARED_LIBRARY_PREFIX=lib CMAKE_SHARED_LIBRARY_SUFFIX=.so "
                  "CMAKE_STATIC_LIBRARY_PREFIX=lib CMAKE_STATIC_LIBRARY_SUFFIX=.a CMAKE_DL_LIBS=dl "
                  "CMAKE_LIBRARY_ARCHITECTURE=x86_64-linux-gnu");
    define_all(variables, "CMAKE_SIZEOF_VOID_P=8 CMAKE_CROSSCOMPILING=FALSE CMAKE_CFG_INTDIR=.");
    variables.set_cache_default("CMAKE_INSTALL_PREFIX", Text::unknown("CMAKE_INSTALL_PREFIX", {}));
    interpreter.build.sets_c_runtime = interpreter.policies.is_new(Policy::msvc_runtime_property);
    const std::string toolchain = paths::resolve(interpreter.setup.root, variables.str("CMAKE_TOOLCHAIN_FILE"));
    // vcpkg's only tells find_package where to look.
    if (const SourceFile* file = toolchain.ends_with("/vcpkg.cmake") ? nullptr : interpreter.files.load(toolchain))
        interpreter.run_file(*file);
}

/// Empty for a language other than C, C++ and CUDA.
std::string compiler_for(const Interpreter& interpreter, std::string_view language) {
    if (language == "CUDA") return nvcc_file(interpreter);
    if (language != "C" && language != "CXX") return {};
    if (interpreter.setup.is_windows()) return "cl.exe";
    return language == "C" ? "cc" : "c++";
}

/// A recent compiler that the toolkit accepts.
void describe_host_compiler(Interpreter& interpreter, const std::string& language) {
    Variables& variables = interpreter.variables;
    const Toolkit& toolkit = nearest_toolkit(interpreter.build.toolkit.version);
    const std::string prefix = "CMAKE_" + language + "_";
    variables.set_cache_default(prefix + "COMPILER", Text(compiler_for(interpreter, language), {}));
    if (interpreter.setup.is_windows()) {
        const Toolset& toolset = newest_toolset_for(toolkit);
        const int msvc = std::min(toolset.max_msvc, toolkit.max_msvc);
        define_all(variables,
                   fmt::format("MSVC=1 MSVC_VERSION={0} MSVC_TOOLSET_VERSION={1} CMAKE_CL_64=1 {2}COMPILER_ID=MSVC "
                               "{2}COMPILER_FRONTEND_VARIANT=MSVC {2}COMPILER_VERSION={3}.{4}.0 "
                               "{2}COMPILER_ARCHITECTURE_ID=x64 {2}OUTPUT_EXTENSION=.obj",
                               msvc, toolset.name.substr(1), prefix, msvc / 100, msvc % 100));
    } else {
        constexpr Version common_gcc{13, 3};
        define_all(variables,
                   fmt::format("CMAKE_COMPILER_IS_GNU{0}=1 {1}COMPILER_ID=GNU {1}COMPILER_FRONTEND_VARIANT=GNU "
                               "{1}COMPILER_VERSION={2} {1}OUTPUT_EXTENSION=.o {1}COMPILE_OPTIONS_PIC=-fPIC",
                               language == "C" ? "CC" : "CXX", prefix,
                               std::min(common_gcc, toolkit.max_gcc).without_patch().str() + ".0"));
    }
}

struct DefaultFlags {
    std::string_view suffix;
    std::string_view gcc;
    std::string_view msvc;
    std::string_view definitions;
};

// From CMake's Compiler/GNU.cmake and Platform/Windows-MSVC.cmake.
constexpr auto default_flags = std::to_array<DefaultFlags>({
    {"_DEBUG", "-g", "/Zi /Ob0 /Od /RTC1", ""},
    {"_RELEASE", "-O3", "/O2 /Ob2", " -DNDEBUG"},
    {"_RELWITHDEBINFO", "-O2 -g", "/Zi /O2 /Ob1", " -DNDEBUG"},
    {"_MINSIZEREL", "-O1", "/O1 /Ob1", " -DNDEBUG"},
});

void set_default_flags(Interpreter& interpreter, const std::string& language, const Span& where) {
    Variables& variables = interpreter.variables;
    const bool cuda = language == "CUDA";
    const auto set = [&](std::string_view suffix, const std::string& flags) {
        const std::string name = fmt::format("CMAKE_{}_FLAGS{}", language, suffix);
        Text value = variables.scope().text(name + "_INIT");
        value.append(value.empty() ? flags : " " + flags, Origin::build_default_at(where));
        variables.set_cache_default(name, std::move(value));
    };
    if (!interpreter.setup.is_windows()) {
        set("", "");
        for (const DefaultFlags& flags : default_flags)
            set(flags.suffix, std::string(flags.gcc).append(flags.definitions));
        return;
    }
    std::string common = interpreter.policies.is_new(Policy::msvc_no_default_warnings) ? "" : "/W3 ";
    if (language != "C") common += interpreter.policies.is_new(Policy::msvc_no_rtti_flag) ? "/EHsc" : "/GR /EHsc";
    set("", cuda ? "-D_WINDOWS -Xcompiler=\"" + common + '"' : "/DWIN32 /D_WINDOWS " + common);
    for (const DefaultFlags& flags : default_flags) {
        std::string host(flags.msvc);
        if (!interpreter.build.sets_c_runtime) host.insert(0, flags.suffix == "_DEBUG" ? "/MDd " : "/MD ");
        set(flags.suffix, cuda ? "-Xcompiler=\"" + replace_all(host, "/", "-") + '"' + std::string(flags.definitions)
                               : host + replace_all(flags.definitions, "-", "/"));
    }
}

void choose_default_architecture(Interpreter& interpreter, const Span& where) {
    constexpr std::string_view name = "CMAKE_CUDA_ARCHITECTURES";
    Variables& variables = interpreter.variables;
    if (const Text chosen = variables.environment_text("CUDAARCHS"); !chosen.empty())
        variables.set_cache_default(name, chosen);
    const Value* value = variables.scope().find(name);
    if (value != nullptr && !value->maybe_unset) {
        if (value->text.empty() && interpreter.is_certain())
            interpreter.facts.empty_architectures.push_back({"", value->text.origin()});
        return;
    }
    if (!interpreter.policies.is_new(Policy::cuda_architectures)) return;
    // CMake reads the default from nvcc's output, so flags that name an architecture change it.
    const std::string& flags = variables.scope().text("CMAKE_CUDA_FLAGS").str();
    const Architecture standard = nearest_toolkit(interpreter.build.toolkit.version).default_architecture;
    const bool in_flags = contains(flags, "compute_") || contains(flags, "-arch");
    Text chosen(in_flags ? "OFF" : standard.str(), Origin::toolkit_default_at(where));
    if (value != nullptr) variables.set(name, merge_values(value->text, chosen, unknown_cause(value->text.str())));
    else variables.cache.set(name, std::move(chosen));
}

/// CMAKE_CUDA_ARCHITECTURES_ALL or its _MAJOR: machine code for each, and PTX for the last.
std::string known_architectures(const Toolkit& toolkit, bool only_major) {
    std::vector<std::string> numbers;
    for (const Architecture architecture : toolkit.architectures) {
        const bool is_major = architecture.number % 10 == 0 || architecture == toolkit.architectures.front();
        if (architecture.suffix == 0 && (is_major || !only_major)) numbers.push_back(architecture.str());
    }
    return join(numbers, "-real;");
}

void describe_cuda_compiler(Interpreter& interpreter, const Span& where) {
    Variables& variables = interpreter.variables;
    settle_toolkit(interpreter, where);
    observe_feature(interpreter, "the CUDA language", Origin::at(where));
    if (!interpreter.facts.cuda_language) {
        interpreter.facts.cuda_language = where;
        interpreter.build.toolkit.origin = Origin::at(where);
    }
    if (truth_of(variables.scope().text("CMAKE_CUDA_COMPILER").str()) != Truth::yes)
        variables.define("CMAKE_CUDA_COMPILER", nvcc_file(interpreter));
    variables.set_cache_default("CMAKE_CUDA_COMPILER", variables.scope().text("CMAKE_CUDA_COMPILER"));
    variables.define("CMAKE_CUDA_RUNTIME_LIBRARY_LINK_OPTIONS_STATIC", "cudadevrt;cudart_static");
    variables.define("CMAKE_CUDA_RUNTIME_LIBRARY_LINK_OPTIONS_SHARED", "cudadevrt;cudart");
    define_all(variables,
               fmt::format("CMAKE_CUDA_COMPILER_ID=NVIDIA CMAKE_CUDA_COMPILER_VERSION={0} "
                           "CMAKE_CUDA_COMPILER_TOOLKIT_VERSION={0} CMAKE_CUDA_COMPILER_TOOLKIT_ROOT={1} "
                           "CMAKE_CUDA_COMPILER_LIBRARY_ROOT={1} CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES={1}/include "
                           "CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES={2} CMAKE_CUDA_SIMULATE_ID={3} "
                           "CMAKE_CUDA_HOST_COMPILER_ID={3} CMAKE_CUDA_RUNTIME_LIBRARY_DEFAULT=STATIC",
                           full_toolkit_version(interpreter), toolkit_root(), toolkit_library_folder(interpreter.setup),
                           interpreter.setup.is_windows() ? "MSVC" : "GNU"));
    if (interpreter.setup.is_windows()) variables.define("MSVC", "1");
    const Toolkit& toolkit = nearest_toolkit(interpreter.build.toolkit.version);
    variables.define("CMAKE_CUDA_ARCHITECTURES_ALL", known_architectures(toolkit, false));
    variables.define("CMAKE_CUDA_ARCHITECTURES_ALL_MAJOR", known_architectures(toolkit, true));
    for (const char* name :
         {"CMAKE_CUDA_HOST_COMPILER_VERSION", "CMAKE_CUDA_SIMULATE_VERSION", "CMAKE_CUDA_ARCHITECTURES_NATIVE"})
        variables.set(name, Text::unknown(name, {}));
    if (interpreter.build.properties.find("<enabled> CUDA") == nullptr) choose_default_architecture(interpreter, where);
}

void define_project_variables(Interpreter& interpreter, const Call& call, const Text& version) {
    Variables& variables = interpreter.variables;
    const Directory& directory = interpreter.directory();
    const bool is_top = directory.parent == nullptr;
    variables.define("PROJECT_NAME", call[0]);
    if (is_top) variables.define("CMAKE_PROJECT_NAME", call[0]);
    const auto define = [&](const std::string& suffix, std::string_view value, bool global) {
        variables.define("PROJECT" + suffix, value);
        (global ? variables.cache : variables.scope()).set(call[0] + suffix, Text(value, {}));
        if (is_top && !global) variables.define("CMAKE_PROJECT" + suffix, value);
    };
    define("_SOURCE_DIR", directory.source, true);
    define("_BINARY_DIR", directory.binary, true);
    define("_IS_TOP_LEVEL", is_top ? "ON" : "OFF", true);
    if (version.empty() && variables.scope().text("PROJECT_VERSION").empty()) return;
    define("_VERSION", version.str(), false);
    std::vector<std::string_view> parts = split(version.str(), '.');
    parts.resize(4);
    std::size_t index = 0;
    for (const char* part : {"_VERSION_MAJOR", "_VERSION_MINOR", "_VERSION_PATCH", "_VERSION_TWEAK"})
        define(part, version.known() ? parts[index++] : version.str(), false);
}

void enable_languages(Interpreter& interpreter, const Texts& languages, const Span& where) {
    for (const Text& written : languages) {
        const Item language = item_of(written);
        interpreter.perhaps(language.doubt, [&] {
            enable_language(interpreter, language.text.known() ? language.text.str() : "CUDA", where);
        });
    }
}

void run_project(Interpreter& interpreter, const Call& call) {
    const Keywords keywords(call.from(1),
                            {"VERSION", "LANGUAGES", "DESCRIPTION", "HOMEPAGE_URL", "COMPAT_VERSION", "SPDX_LICENSE"});
    if (interpreter.directory().parent == nullptr && !interpreter.facts.project)
        interpreter.facts.project = call.command.span;
    define_project_variables(interpreter, call, keywords.one("VERSION"));
    describe_target_system(interpreter);
    Texts languages;
    for (const auto& [keyword, values] : keywords.sections())
        append_all(languages, values.subspan(is_one_of(keyword, {"", "LANGUAGES"}) || values.empty() ? 0 : 1));
    if (languages.empty() && !keywords.has("LANGUAGES")) languages = {call.result("C"), call.result("CXX")};
    enable_languages(interpreter, languages, call.command.span);
}

void run_check_language(Interpreter& interpreter, const Call& call) {
    const std::string name = "CMAKE_" + call[0] + "_COMPILER";
    if (call[0] == "CUDA") settle_toolkit(interpreter, call.command.span);
    const std::string compiler = compiler_for(interpreter, call[0]);
    interpreter.variables.set_cache_default(name, compiler.empty() ? Text::unknown(name, {}) : Text(compiler, {}));
}

} // namespace

void set_initial_variables(Interpreter& interpreter) {
    Variables& variables = interpreter.variables;
    const Setup& setup = interpreter.setup;
    interpreter.build.toolkit.version = setup.toolkit.value_or(newest_toolkit().version);
    if (setup.toolkit) interpreter.build.toolkit.basis = ToolkitUse::Basis::option;
    define_all(variables, fmt::format("CMAKE_VERSION={0}.{1}.{2} CMAKE_MAJOR_VERSION={0} CMAKE_MINOR_VERSION={1} "
                                      "CMAKE_PATCH_VERSION={2} CMAKE_COMMAND=cmake CMAKE_CTEST_COMMAND=ctest "
                                      "CMAKE_ROOT=<CMAKE_ROOT> CMAKE_GENERATOR=Ninja CMAKE_FILES_DIRECTORY=/CMakeFiles",
                                      newest_cmake.major, newest_cmake.minor, newest_cmake.patch));
    define_all(variables, setup.is_windows()
                              ? "WIN32=1 CMAKE_HOST_WIN32=1 CMAKE_HOST_SYSTEM_NAME=Windows"
                              : "UNIX=1 LINUX=1 CMAKE_HOST_UNIX=1 CMAKE_HOST_LINUX=1 CMAKE_HOST_SYSTEM_NAME=Linux");
    // Other systems, and other compilers, that a project may ask about even after code that we could not read.
    for (const std::string_view name :
         split_words("WIN32 UNIX LINUX APPLE MSVC MSVC_VERSION MSVC_IDE MINGW MSYS CYGWIN ANDROID IOS "
                     "BSD BORLAND XCODE EMSCRIPTEN WINCE WINDOWS_STORE QNX BUILD_SHARED_LIBS"))
        if (!variables.scope().mentions(name)) variables.scope().unset(name);
    variables.define("CMAKE_SOURCE_DIR", setup.root);
    variables.define("CMAKE_HOME_DIRECTORY", setup.root);
    variables.define("CMAKE_BINARY_DIR", setup.build_folder());
    variables.cache.set("CMAKE_BUILD_TYPE", Text(setup.build_type, {}));
    for (const auto& [name, value] : setup.definitions)
        variables.cache.set(name.substr(0, name.find(':')), Text(value, {.kind = Origin::Kind::command_line}));
    for (const auto& [name, value] : setup.environment)
        variables.environment.set(name, Text(value, {.kind = Origin::Kind::command_line}));
}

void enable_language(Interpreter& interpreter, const std::string& language, const Span& where) {
    const std::string loaded = "CMAKE_" + language + "_COMPILER_LOADED";
    if (is_one_of(language, {"NONE", "OPTIONAL"}) || is_set(interpreter.variables.scope().find(loaded)) == Truth::yes)
        return;
    describe_target_system(interpreter);
    if (language == "CUDA") describe_cuda_compiler(interpreter, where);
    else if (language == "C" || language == "CXX") describe_host_compiler(interpreter, language);
    if (is_one_of(language, {"C", "CXX", "CUDA"})) set_default_flags(interpreter, language, where);
    const Text yes("1", Origin::build_default_at(where));
    interpreter.variables.set(loaded, yes);
    interpreter.directory().variables.set(loaded, yes);
    Table& properties = interpreter.build.properties;
    if (properties.find("<enabled> " + language) == nullptr) properties.append("ENABLED_LANGUAGES", Text(language, {}));
    properties.set("<enabled> " + language, yes);
}

void add_language_commands(CommandTable& table) {
    table["project"] = run_project;
    table["check_language"] = run_check_language;
    table["enable_language"] = [](Interpreter& interpreter, const Call& call) {
        enable_languages(interpreter, call.arguments, call.command.span);
    };
}

} // namespace cudagen::cmake
