#include "cli/command.h"
#include "cli/terminal.h"
#include "linter/rule.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::commands::completions_command {
namespace {

// Both scripts look up "COMMAND OPTION" for an option's value, "COMMAND -" for options, "COMMAND" for a positional
// argument and "" for the command. Where there is no entry, the shell completes file names.
constexpr std::string_view bash_script =
    R"script(# Completions for cudagen. Load them with: source <(cudagen completions bash)
_cudagen_words() {
    case $1 in
@ENTRIES@    esac
}

_cudagen() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} key
    if [[ $COMP_CWORD == 1 ]]; then key=
    elif [[ $word == -* ]]; then key="$command -"
    elif [[ $previous == -* ]]; then key="$command $previous"
    else key=$command
    fi
    mapfile -t COMPREPLY < <(compgen -W "$(_cudagen_words "$key")" -- "$word")
}

complete -o default -F _cudagen cudagen
)script";

constexpr std::string_view powershell_script =
    R"script(# Completions for cudagen. Load them with: cudagen completions powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName cudagen, cudagen.exe -ScriptBlock {
    param($word, $ast, $cursor)
    $words = @{
@ENTRIES@    }
    $before = @($ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    if ($before.Count -le 1) { $key = '' }
    elseif ($word.StartsWith('-')) { $key = "$($before[1]) -" }
    elseif ($before[-1].StartsWith('-')) { $key = "$($before[1]) $($before[-1])" }
    else { $key = $before[1] }
    if (-not $words.ContainsKey($key)) { return }
    $words[$key].Split(' ') | Where-Object { $_.StartsWith($word) } | ForEach-Object {
        [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterValue', $_)
    }
}
)script";

std::vector<std::string> values_of(const Option& option) {
    std::vector<std::string> values = option.choices;
    if (option.names == "--toolkit") {
        values.emplace_back("native");
        for (const Toolkit& toolkit : toolkits())
            values.push_back(toolkit.version.str());
    }
    if (option.value_name == "RULES" || option.names.starts_with("RULE"))
        for (const Rule* rule : all_rules())
            values.emplace_back(rule->name);
    return values;
}

/// `entry` is a format string for a key and its words.
std::string with_entries(std::string_view script, std::string_view entry) {
    std::string entries;
    const auto add = [&](const std::string& key, const std::vector<std::string>& words) {
        if (!words.empty()) entries += fmt::format(fmt::runtime(entry), key, join(words, " "));
    };
    std::vector<std::string> first_words{"--help", "--version"};
    for (const Command& command : all_commands()) {
        first_words.push_back(command.name);
        std::vector<std::string> option_names{"--help"};
        for (const Option& option : command.options) {
            if (!option.names.starts_with('-')) {
                add(command.name, values_of(option));
                continue;
            }
            for (const auto name : split(option.names, ',')) {
                option_names.emplace_back(name);
                add(fmt::format("{} {}", command.name, name), values_of(option));
            }
        }
        add(command.name + " -", option_names);
    }
    add("", first_words);
    return replace_all(script, "@ENTRIES@", entries);
}

struct Arguments {
    std::string shell;
};

ExitCode run(const Arguments& arguments) {
    print_result(arguments.shell == "bash" ? with_entries(bash_script, "    '{}') echo '{}' ;;\n")
                                           : with_entries(powershell_script, "        '{}' = '{}'\n"));
    return ExitCode::fine;
}

} // namespace

Command command() {
    Command command{.name = "completions",
                    .rank = 100,
                    .summary = "Print a script that completes commands and options in a shell",
                    .examples = {"source <(cudagen completions bash)",
                                 "cudagen completions powershell | Out-String | Invoke-Expression"}};
    Arguments& arguments = command.run_with(run);
    command.add_option("SHELL", "", arguments.shell, "bash or powershell").one_of({"bash", "powershell"}).required =
        true;
    return command;
}

} // namespace cudagen::commands::completions_command
