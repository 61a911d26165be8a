// The modules that ship with CMake, other than those that find packages.
#include "formats/cmake/commands/commands.h"
#include "formats/cmake/language/condition.h"
#include "formats/cmake/modules/modules.h"
#include "support/collections.h"
#include "support/files/paths.h"

namespace cudagen::cmake {
namespace {

/// Including these only defines commands, which are always in the table.
constexpr std::string_view command_modules =
    "BundleUtilities CMakeDependentOption CMakeFindDependencyMacro CMakePackageConfigHelpers CMakeParseArguments "
    "CMakePrintHelpers CMakePushCheckState CPack CPackComponent CPackIFW Dart ExternalData ExternalProject "
    "FeatureSummary FetchContent FindPackageHandleStandardArgs FindPackageMessage FindPkgConfig GenerateExportHeader "
    "GetPrerequisites GoogleTest InstallRequiredSystemLibraries ProcessorCount SelectLibraryConfigurations "
    "TestBigEndian TestCXXAcceptsFlag WriteCompilerDetectionHeader";

/// `check_…(INPUT RESULT …)`.
constexpr std::string_view checks_with_second_result =
    "check_c_compiler_flag check_cxx_compiler_flag check_c_source_compiles check_cxx_source_compiles "
    "check_c_source_runs check_cxx_source_runs check_include_file check_include_file_cxx check_include_files "
    "check_function_exists check_variable_exists check_cxx_accepts_flag";
constexpr std::string_view checks_with_third_result =
    "check_compiler_flag check_linker_flag check_source_compiles check_source_runs check_symbol_exists "
    "check_cxx_symbol_exists";

void set_check_result(Interpreter& interpreter, const std::string& name) {
    if (is_known(name) && interpreter.variables.scope().find(name) == nullptr)
        interpreter.variables.cache.set(name, Text::unknown(name, {}));
}

void run_dependent_option(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    Verdict available{Truth::yes, {}};
    for (const Text& condition : split_list(call.text(3))) {
        const Text spaced(replace_all(replace_all(condition.str(), "(", " ( "), ")", " ) "), condition.origin());
        const Verdict verdict = evaluate_condition(interpreter, split_command_line(spaced, Quoting::windows));
        available = {both(available.truth, verdict.truth),
                     verdict.truth == Truth::unknown ? verdict.cause : available.cause};
    }
    if (available.truth != Truth::no) declare_option(interpreter, call.text(0), call[1], call.text(2));
    if (available.truth != Truth::yes)
        interpreter.perhaps(available.truth == Truth::no ? "" : available.cause,
                            [&] { variables.set(call[0], call.text(4)); });
}

void define_install_folders(Variables& variables) {
    for (const auto& [name, folder] : {std::pair{"BINDIR", "bin"},
                                       {"LIBDIR", "lib"},
                                       {"INCLUDEDIR", "include"},
                                       {"DATADIR", "share"},
                                       {"DATAROOTDIR", "share"},
                                       {"DOCDIR", "share/doc"},
                                       {"LIBEXECDIR", "libexec"}})
        variables.set_cache_default(std::string("CMAKE_INSTALL_") + name, Text(folder, {}));
}

} // namespace

bool include_standard_module(Interpreter& interpreter, std::string_view name, const Call& call) {
    static const std::vector<std::string_view> only_commands = split_words(command_modules);
    if (name == "GNUInstallDirs") define_install_folders(interpreter.variables);
    else if (name == "CTest") declare_option(interpreter, call.result("BUILD_TESTING"), "", call.result("ON"));
    else if (name == "FindCUDAToolkit") load_cuda_toolkit_package(interpreter, call);
    else if (name == "FindCUDA") load_find_cuda(interpreter, call);
    else if (name.starts_with("FindCUDA/") || has_item(only_commands, name)) return true;
    else if (name.starts_with("Find") && paths::extension(name).empty())
        interpreter.variables.expect_package(name.substr(4));
    else return name.starts_with("Check") && paths::extension(name).empty();
    return true;
}

void add_standard_module_commands(CommandTable& table) {
    using In = Interpreter&;
    using With = const Call&;
    for (const std::string_view name : split_words(checks_with_second_result))
        table[name] = [](In in, With call) { set_check_result(in, call[1]); };
    for (const std::string_view name : split_words(checks_with_third_result))
        table[name] = [](In in, With call) { set_check_result(in, call[2]); };
    table["check_type_size"] = [](In in, With call) {
        for (const std::string& name : {call[1], "HAVE_" + call[1], call[1] + "_CODE"})
            set_check_result(in, name);
    };
    table["check_library_exists"] =
        table["check_struct_has_member"] = [](In in, With call) { set_check_result(in, call[3]); };
    table["processorcount"] = table["test_big_endian"] = [](In in, With call) { set_check_result(in, call[0]); };
    table["check_ipo_supported"] = [](In in, With call) {
        set_check_result(in, Keywords(call.arguments, {"RESULT"}).one("RESULT").str());
    };
    table["select_library_configurations"] = [](In in, With call) { in.variables.expect_prefix(call[0]); };
    table["cmake_dependent_option"] = run_dependent_option;
}

} // namespace cudagen::cmake
