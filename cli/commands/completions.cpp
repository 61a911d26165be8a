#include "cli/completions/completion_scripts.h"
#include "cli/terminal.h"

namespace cudagen::commands::completions_command {

Command command() {
    const auto shell = std::make_shared<std::string>();
    Command command{.name = "completions",
                    .rank = 100,
                    .summary = "Print a script that completes commands and options in a shell",
                    .examples = {"source <(cudagen completions bash)",
                                 "cudagen completions powershell | Out-String | Invoke-Expression"}};
    command.add_option("SHELL", "", *shell, "bash or powershell").one_of({"bash", "powershell"}).required = true;
    command.run = [shell] {
        print_result(*shell == "bash" ? bash_completions(all_commands()) : powershell_completions(all_commands()));
        return ExitCode::fine;
    };
    return command;
}

} // namespace cudagen::commands::completions_command
