#include "formats/cmake/syntax/script_cache.h"

#include "support/text/strings.h"

namespace cudagen::cmake {

ScriptFile::ScriptFile(const SourceFile& file) : source(&file), script(parse_script(file)) {
    for (const Command& command : script.commands) {
        if (const Argument* variable = assigned_variable(command)) assigned.insert(variable->text);
        if (command.arguments.empty()) continue;
        if (is_one_of(command.name, {"add_library", "add_executable", "add_custom_target"}))
            targets.insert(command.word(0));
        if (command.name != "if" || script.commands[command.partner].name == "endif") continue;
        const std::string_view tested = command.word(command.word(0) == "DEFINED" ? 1 : 0);
        if (contains(text_of(std::next(&command)->span), "${" + std::string(tested) + "}")) overrides.insert(tested);
    }
}

} // namespace cudagen::cmake
