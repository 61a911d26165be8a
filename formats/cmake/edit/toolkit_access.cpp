#include "formats/cmake/edit/toolkit_access.h"

#include "formats/cmake/edit/declaration.h"
#include "formats/cmake/facts.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

enum class ToolkitAccess { package, find_cuda, language };

ToolkitAccess toolkit_access(const Configuration& configuration) {
    const cmake::Facts& facts = *cmake::facts_of(configuration);
    if (facts.cuda_toolkit_package) return ToolkitAccess::package;
    if (facts.compiles_with_find_cuda) return ToolkitAccess::find_cuda;
    if (requires_cmake(configuration, {3, 17})) return ToolkitAccess::package;
    if (!facts.find_cuda_uses.empty()) return ToolkitAccess::find_cuda;
    return facts.cuda_language ? ToolkitAccess::language : ToolkitAccess::package;
}

/// Whether a command runs in the target's folder or one above, as far as its file tells.
bool reaches(const Span& command, const Target& target) {
    const std::string& path = command.file->path();
    return paths::has_extension(path, ".cmake") || paths::is_inside(target.folder, paths::parent(path));
}

/// The innermost branch of an `if` around a command, from the command that opens it; a null span if there is none.
Span branch_around(const Span& command, EditContext& context) {
    const auto& commands = commands_of(*command.file, context);
    Span innermost;
    for (const cmake::Command& opening : commands)
        if (is_one_of(opening.name, {"if", "elseif", "else"}) && opening.span.end <= command.begin &&
            command.end <= commands[opening.partner].span.begin)
            innermost = command.file->span(opening.span.begin, commands[opening.partner].span.begin);
    return innermost;
}

/// Whether other options might declare the target without running `command`.
bool may_be_skipped(const Span& command, const cmake::Command& declaring, const cmake::Facts& facts,
                    EditContext& context) {
    const cmake::Command* found = command_at(command, context);
    // Any other file may be read under a condition.
    if (found == nullptr || (command.file != declaring.span.file && command.file != facts.project.file)) return true;
    return found->depth > 0 && !branch_around(command, context).contains(declaring.span);
}

/// The first of the commands that set search folders in a row, so that their fixes share one `find_package`.
Span start_of_folder_commands(const Span& command, EditContext& context) {
    const auto sets_folders = [](const cmake::Command& other) { return other.name.ends_with("_directories"); };
    const cmake::Command* first = command_at(command, context);
    if (first == nullptr || !sets_folders(*first)) return command;
    while (first != commands_of(*command.file, context).data() && sets_folders(first[-1]))
        --first;
    return first->span;
}

} // namespace

bool requires_cmake(const Configuration& configuration, Version version) {
    const auto& minimums = cmake::facts_of(configuration)->minimum_versions;
    return minimums.empty() || minimums.front().version >= version;
}

std::string cmake_folder(const Intent& intent) {
    const auto in_toolkit = parse_toolkit_path(intent.value);
    if (!in_toolkit) return cmake::quote_argument(paths::relative(intent.value, intent.target->folder));
    if (in_toolkit->rest == "include/cccl") {
        // Where a newer CMake lists cccl already, this names one folder that does not exist, which does no harm.
        Intent above = intent;
        above.value = paths::parent(intent.value);
        return cmake_folder(above) + "/cccl";
    }
    const bool is_include = in_toolkit->rest == "include";
    if (!is_include && !is_one_of(in_toolkit->rest, {"lib", "lib64", "lib/x64"}))
        throw CannotEdit("CMake has no variable for that folder of the toolkit");
    switch (toolkit_access(*intent.configuration)) {
    case ToolkitAccess::package: return is_include ? "${CUDAToolkit_INCLUDE_DIRS}" : "${CUDAToolkit_LIBRARY_DIR}";
    case ToolkitAccess::find_cuda:
        return is_include ? "${CUDA_INCLUDE_DIRS}" : "${CUDA_TOOLKIT_ROOT_DIR}/" + in_toolkit->rest;
    default:
        return is_include ? "${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}" : "${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}";
    }
}

std::string cmake_library(const Intent& intent) {
    const std::string& name = intent.value;
    switch (toolkit_access(*intent.configuration)) {
    case ToolkitAccess::package: return name == "cudadevrt" ? name : imported_cuda_target(name);
    case ToolkitAccess::find_cuda:
        if (is_cuda_runtime(name)) return "${CUDA_LIBRARIES}";
        if (is_one_of(name, {"cublas", "cufft"})) return fmt::format("${{CUDA_{}_LIBRARIES}}", to_upper(name));
        return is_one_of(name, {"cuda", "nvrtc"}) ? name : fmt::format("${{CUDA_{}_LIBRARY}}", name);
    default: return name;
    }
}

bool lacks_toolkit_package(std::string_view argument, const Intent& intent, const Span& command, EditContext& context) {
    if (!contains(argument, "CUDA::") && !contains(argument, "${CUDAToolkit_")) return false;
    // A variable has to be set by then; an imported target only has to be in this folder or one above.
    const auto serves = [&](const Span& found) {
        if (found.file == command.file) return found.begin < command.begin || !contains(argument, "${");
        return found && reaches(found, *intent.target);
    };
    return !serves(cmake::facts_of(*intent.configuration)->cuda_toolkit_package) &&
           std::ranges::none_of(commands_of(*command.file, context), [&](const cmake::Command& other) {
               return other.name == "find_package" && has_argument(other, "CUDAToolkit") && serves(other.span);
           });
}

void find_toolkit_for(std::string_view argument, const Intent& intent, const Span& command, EditContext& context) {
    if (lacks_toolkit_package(argument, intent, command, context))
        add_lines_before(start_of_folder_commands(command, context), find_toolkit_command, context.draft);
}

std::string optional_cuda_test(const Intent& intent, const Declaration& declaration, EditContext& context) {
    const cmake::Command& declaring = declaration.command();
    const auto is_cuda_file = [](const cmake::Argument& argument) { return argument.text.ends_with(".cu"); };
    if (declaring.name.starts_with("cuda_add") || std::ranges::any_of(declaring.arguments, is_cuda_file)) return {};
    const cmake::Facts& facts = *cmake::facts_of(*intent.configuration);
    const auto is_written_with = [&](const Span& span, std::string_view argument) {
        const cmake::Command* command = command_at(span, context);
        return command != nullptr && has_argument(*command, argument);
    };
    const Span& package = facts.cuda_toolkit_package;
    if (package && reaches(package, *intent.target)) {
        const bool may_fail = !is_written_with(package, "REQUIRED") && declaring.depth == 0;
        return may_fail || may_be_skipped(package, declaring, facts, context) ? "CUDAToolkit_FOUND" : "";
    }
    const Span& language = facts.cuda_language;
    if (!language || (is_written_with(language, "CUDA") && !may_be_skipped(language, declaring, facts, context)))
        return {};
    // Of the two, only the compiler's name is in the cache, and so known in other folders.
    return reaches(language, *intent.target) ? "CMAKE_CUDA_COMPILER_LOADED" : "CMAKE_CUDA_COMPILER";
}

} // namespace cudagen::edit
