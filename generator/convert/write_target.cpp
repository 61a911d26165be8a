#include "generator/convert/target_context.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace cudagen::generator {
namespace {

struct UsageSyntax {
    Usage::Kind kind;
    std::string_view command;
    std::string_view source_property;
};

constexpr auto usage_syntax = std::to_array<UsageSyntax>({
    {Usage::Kind::include_folder, "target_include_directories", "INCLUDE_DIRECTORIES"},
    {Usage::Kind::define, "target_compile_definitions", "COMPILE_DEFINITIONS"},
    {Usage::Kind::option, "target_compile_options", "COMPILE_OPTIONS"},
    {Usage::Kind::library_folder, "target_link_directories", ""},
    {Usage::Kind::library, "target_link_libraries", ""},
    {Usage::Kind::link_option, "target_link_options", ""},
});

std::string plain_argument(const std::string& value) {
    return contains(value, "${") ? '"' + value + '"' : quote_cmake(value);
}

std::string conditional_argument(const std::vector<std::string>& conditions, const std::string& value) {
    if (conditions.empty()) return plain_argument(value);
    const std::string condition = conditions.size() == 1 ? conditions.front() : "$<AND:" + join(conditions, ",") + '>';
    return fmt::format("\"$<{}:{}>\"", condition, value);
}

void write_declaration(CMakeScript& script, const ConvertedTarget& target) {
    std::vector<std::string> sources;
    std::map<std::string, std::vector<std::string>> by_language;
    for (const ConvertedSource& source : target.sources) {
        sources.push_back(source.condition.empty() ? plain_argument(source.path)
                                                   : conditional_argument({source.condition}, anchored(source.path)));
        if (!source.language.empty()) by_language[source.language].push_back(plain_argument(source.path));
    }
    script.add_target(target.name, target.kind, sources);
    for (auto& [language, files] : by_language) {
        files.push_back("PROPERTIES LANGUAGE " + language);
        script.command("set_source_files_properties", "", files);
    }
}

std::string usage_argument(const ConvertedTarget& target, const std::set<std::string>& shared_files,
                           const ScopedUsage& scoped) {
    std::vector<std::string> conditions = scoped.conditions;
    if (std::ranges::any_of(scoped.files, [&](const std::string& file) { return shared_files.contains(file); }))
        conditions.push_back(fmt::format("$<STREQUAL:$<TARGET_PROPERTY:NAME>,{}>", target.name));
    const Usage& usage = scoped.usage;
    const bool is_folder = usage.kind == Usage::Kind::include_folder || usage.kind == Usage::Kind::library_folder;
    const bool needs_full_path = is_folder && (!conditions.empty() || !scoped.files.empty());
    return conditional_argument(conditions, needs_full_path ? anchored(usage.value) : usage.value);
}

void write_source_property(CMakeScript& script, const std::vector<std::string>& files, std::string_view property,
                           const std::vector<std::string>& values) {
    auto arguments = transformed(files, plain_argument);
    arguments.push_back(fmt::format("APPEND PROPERTY {}", property));
    append_all(arguments, values);
    script.command("set_property", "SOURCE", arguments);
}

void write_usages(CMakeScript& script, const ConvertedTarget& target, const std::set<std::string>& shared_files,
                  Usage::Guard guard) {
    for (const UsageSyntax& syntax : usage_syntax) {
        std::map<std::vector<std::string>, std::vector<std::string>> by_files;
        for (const ScopedUsage& scoped : target.usages)
            if (scoped.usage.guard == guard && scoped.usage.kind == syntax.kind)
                by_files[scoped.files].push_back(usage_argument(target, shared_files, scoped));
        for (const auto& [files, arguments] : by_files) {
            if (files.empty()) script.command(syntax.command, target.name + " PRIVATE", arguments);
            else write_source_property(script, files, syntax.source_property, arguments);
        }
    }
}

void write_loaded_kernel(CMakeScript& script, const ConvertedTarget& target, const LoadedKernel& kernel) {
    const std::string source = plain_argument(kernel.source);
    const std::string output = quote_cmake(kernel.output);
    std::vector<std::string> arguments{fmt::format("COMMAND \"${{CMAKE_CUDA_COMPILER}}\" -o {} {}", output, source)};
    for (const std::string& word : kernel.arguments)
        arguments.push_back("  " + plain_argument(word));
    arguments.insert(arguments.end(), {"DEPENDS " + source, "VERBATIM"});
    script.comment("The program loads this at run time.");
    script.command("add_custom_command", "OUTPUT " + output, arguments);
    script.command("target_sources", target.name + " PRIVATE", {output});
}

} // namespace

void write_converted_target(CMakeScript& script, const ConvertedTarget& target,
                            const std::set<std::string>& shared_files) {
    if (!target.left_behind.empty()) script.comment("Not carried over:");
    for (const std::string& what : target.left_behind)
        script.comment("  - " + what);
    write_declaration(script, target);
    script.command_if_any("set_target_properties", target.name + " PROPERTIES", target.properties);
    script.command_if_any("add_dependencies", target.name, target.built_after);
    write_usages(script, target, shared_files, Usage::Guard::none);
    for (const auto& [guard, condition] : {std::pair{Usage::Guard::windows, "WIN32"}, {Usage::Guard::msvc, "MSVC"}}) {
        if (!has_item(target.usages, guard, [](const ScopedUsage& scoped) { return scoped.usage.guard; })) continue;
        script.begin_if(condition);
        write_usages(script, target, shared_files, guard);
        script.end_if();
    }
    for (const LoadedKernel& kernel : target.loaded_kernels)
        write_loaded_kernel(script, target, kernel);
    script.gap();
}

} // namespace cudagen::generator
