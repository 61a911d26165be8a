#include "formats/cmake/commands/commands.h"

#include "formats/cmake/modules/modules.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// They have no bearing on how anything is compiled or linked.
constexpr std::string_view irrelevant_commands =
    "add_test build_command cmake_file_api cmake_instrumentation create_test_sourcelist define_property "
    "enable_testing export include_external_msproject include_regular_expression install install_files "
    "install_programs install_targets make_directory mark_as_advanced set_tests_properties source_group "
    "subdir_depends variable_watch write_file "
    "add_feature_info cmake_print_properties cmake_print_variables configure_package_config_file cpack_add_component "
    "cpack_add_component_group doxygen_add_docs feature_summary generate_export_header gtest_add_tests "
    "gtest_discover_tests set_package_properties write_basic_package_version_file cmake_push_check_state "
    "cmake_pop_check_state cmake_reset_check_state find_package_message externalproject_add_step "
    "externalproject_add_stepdependencies";

bool concerns_cuda(std::string_view name) { return icontains(name, "cuda") || icontains(name, "architecture"); }

/// Helpers such as rapids_cuda_init_architectures() choose the architectures.
void forget_default_architectures(Interpreter& interpreter, const std::string& cause) {
    const Value* value = interpreter.variables.scope().find("CMAKE_CUDA_ARCHITECTURES");
    if (value == nullptr || value->text.empty() || value->text.origin().is_default())
        interpreter.variables.set("CMAKE_CUDA_ARCHITECTURES", Text::unknown(cause, {}));
}

} // namespace

const CommandTable& all_commands() {
    static const CommandTable commands = [] {
        CommandTable table;
        for (const std::string_view name : split_words(irrelevant_commands))
            table[name] = nullptr;
        for (const auto add :
             {add_variable_commands, add_list_commands, add_string_commands, add_path_commands, add_file_commands,
              add_script_commands, add_target_commands, add_property_commands, add_probe_commands,
              add_language_commands, add_package_commands, add_find_cuda_commands, add_standard_module_commands})
            add(table);
        return table;
    }();
    return commands;
}

void expose_to_unread_code(Interpreter& interpreter, const std::string& what) {
    interpreter.variables.expose_to(what);
    if (Table& properties = interpreter.directory().properties; properties.find(hidden::exposed) == nullptr)
        properties.set(hidden::exposed, Text::unknown(what, {}));
    if (concerns_cuda(what)) forget_default_architectures(interpreter, what);
}

void run_unknown_command(Interpreter& interpreter, const Call& call) {
    const std::string cause = call.command.name + "()";
    const Text unknown = Text::unknown(cause, call.origin());
    Variables& variables = interpreter.variables;
    variables.expose_to(cause);
    if (concerns_cuda(cause)) forget_default_architectures(interpreter, cause);
    for (const Text& argument : call.arguments) {
        const std::string& word = argument.str();
        const auto targets = interpreter.build.targets_named(word);
        for (DeclaredTarget* target : targets)
            target->properties.set(hidden::exposed, unknown);
        if (!targets.empty() || word.empty() || !std::ranges::all_of(word, is_word_char)) continue;
        // Any other name that is not set is unknown from now on anyway.
        if (const Value* value = variables.find(word); value != nullptr && value->text.known())
            variables.scope().append(word, unknown);
    }
}

} // namespace cudagen::cmake
