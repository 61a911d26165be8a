#include "formats/cmake/evaluation.h"

#include "formats/cmake/commands/commands.h"
#include "formats/cmake/generate/generate.h"
#include "formats/cmake/modules/modules.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::cmake {
namespace {

std::vector<std::string> folders_named_in(const std::vector<const ScriptFile*>& scripts) {
    std::vector<std::string> folders;
    for (const ScriptFile* file : scripts) {
        const std::string_view here = paths::parent(file->source->path());
        for (const Command& command : file->script.commands)
            if (command.name == "add_subdirectory" && !command.arguments.empty())
                folders.push_back(
                    paths::resolve(here, replace_all(command.arguments[0].text, "${CMAKE_CURRENT_SOURCE_DIR}", here)));
    }
    return folders;
}

void note_what_is_unchecked(const Interpreter& interpreter, Configuration& configuration) {
    if (!configuration.uses_cuda) return;
    constexpr std::size_t most_names = 5;
    std::vector<std::string> missing;
    for (const std::string& name : interpreter.missing_files)
        if (missing.size() < most_names) add_unique(missing, name);
    if (!missing.empty())
        configuration.unchecked.push_back({fmt::format("{} could not be found, so what depends on {} is unknown",
                                                       join_in_words(missing), missing.size() == 1 ? "it" : "them")});
    if (const auto& absent = interpreter.absent_submodules; !absent.empty())
        configuration.unchecked.push_back(
            {fmt::format("the {} {} {} not checked out; run git submodule update --init --recursive",
                         absent.size() == 1 ? "submodule" : "submodules", join_in_words(absent),
                         absent.size() == 1 ? "is" : "are")});
    if (interpreter.fatal_messages.empty()) return;
    constexpr std::size_t longest_message = 200;
    const FatalMessage& first = interpreter.fatal_messages.front();
    const std::string text = readable(trim(first.text));
    configuration.unchecked.push_back(
        {fmt::format("CMake would stop at {} (\"{}\"); the rest was checked as if it went on",
                     describe_place(first.where, interpreter.setup.root),
                     text.substr(0, std::min(text.find('\n'), longest_message)))});
}

Evaluation outcome_of(Interpreter& interpreter, const Span& start) {
    Configuration configuration = generate_configuration(interpreter);
    configuration.name = interpreter.setup.build_type + (interpreter.setup.is_windows() ? "|windows" : "|linux");
    configuration.origin = Origin::at(interpreter.facts.project ? interpreter.facts.project : start);
    if (!configuration.toolkit.origin.span) configuration.toolkit.origin = configuration.origin;
    note_what_is_unchecked(interpreter, configuration);
    const auto& scripts = interpreter.variables.scripts();
    interpreter.facts.scripts = transformed(scripts, &ScriptFile::source);
    interpreter.facts.has_unread_code = !interpreter.variables.exposure().empty();
    return {static_cast<const Observations&>(interpreter), std::move(configuration), scripts,
            transformed(interpreter.build.directories, &Directory::source), folders_named_in(scripts)};
}

} // namespace

bool Evaluation::compiles_cuda() const { return std::ranges::any_of(configuration.targets, &Target::compiles_cuda); }

Evaluation evaluate(const SourceFile& lists, const Setup& setup, FileCache& files, ScriptCache& scripts) {
    Interpreter interpreter(setup, files, scripts, all_commands(), run_unknown_command);
    set_initial_variables(interpreter);
    const Span start = lists.span(0, 0);
    interpreter.run_directory(lists, setup.build_folder(), [&] {
        if (setup.may_have_parent) expose_to_unread_code(interpreter, "the parent project");
        // CMake supplies a project() where the top file has none.
        if (scripts.parse(lists).calls("project")) return;
        const Command implied{"project", start, {}};
        interpreter.invoke("project", {implied, {Text("Project", {})}});
        interpreter.facts.project = {};
    });
    return outcome_of(interpreter, start);
}

} // namespace cudagen::cmake
