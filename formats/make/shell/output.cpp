#include "formats/make/shell/output.h"

#include "formats/make/language/rule_line.h"
#include "formats/make/shell/programs.h"
#include "formats/make/syntax/scanning.h"
#include "model/commands/shell.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::make {
namespace {

bool redirects_output(const Text& command) {
    return std::ranges::any_of(split_raw_words(command), [](const Text& word) {
        return word.str().starts_with('>') || word.str().starts_with("1>") || word.str().starts_with("&>");
    });
}

/// Works through the commands between `;`, `&&`, `||` and `|`.
class CommandList {
public:
    explicit CommandList(Process& process) : process_(process), folder_(process.invocation.folder) {}

    /// Nothing if the output is not known.
    std::optional<std::vector<std::string>> run(const Text& line) {
        const std::string_view chars = line.str();
        for (std::size_t at = 0; at < chars.size();) {
            std::size_t end = end_of_word(chars, at, ";|&");
            while (end < chars.size() && end > 0 && chars[end] == '&' && chars[end - 1] == '>')
                end = end_of_word(chars, end + 1, ";|&");
            const std::string_view next = chars.substr(end, chars.find_first_not_of(";|&", end) - end);
            if (!is_skipped_ && !run_command(line.substr(at, end - at), next == "|")) return std::nullopt;
            if (next != "|") is_skipped_ = (next == "&&" && !succeeded_) || (next == "||" && succeeded_);
            at = end + next.size();
        }
        return std::move(printed_);
    }

    /// The program whose output is not known.
    [[nodiscard]] const std::string& last_program() const { return program_; }

private:
    bool run_command(const Text& text, bool feeds_pipe) {
        const Words raw = split_raw_words(text);
        if (raw.empty()) return true;
        program_ = paths::filename(raw.front().str());
        if (program_ == "cd" && raw.size() == 2 && text.known()) {
            folder_ = paths::resolve(folder_, split_command_line(raw[1], Quoting::shell).front().str());
            return succeeded_ = process_.machine.files.kind(folder_) == FileKind::folder;
        }
        const bool is_block =
            is_one_of(program_, {"if", "for", "while", "case", "!", "{"}) || text.trimmed().str().starts_with('(');
        const std::vector<ShellCommand> commands = split_shell_line(text, folder_, process_.machine.files);
        if (is_block || commands.size() != 1 || !std::ranges::all_of(commands[0].words, &Text::known)) return false;

        const std::span<const Text> words = commands[0].words;
        ProgramRun run{process_, folder_, words.front().str(), transformed(words.subspan(1), &Text::str)};
        if (pipe_) run.input = *pipe_;
        process_.machine.budget.spend(run.arguments.size() + run.input.size());
        ProgramResult result = pipe_ ? run_filter(run) : run_program(run);
        if (!result) return false;
        succeeded_ = result->succeeded;
        if (redirects_output(text)) result->lines.clear();
        pipe_.reset();
        if (feeds_pipe) pipe_ = std::move(result->lines);
        else append_all(printed_, result->lines);
        return true;
    }

    Process& process_;
    std::string folder_;
    std::string program_;
    std::optional<std::vector<std::string>> pipe_;
    std::vector<std::string> printed_;
    bool succeeded_ = true;
    bool is_skipped_ = false;
};

Text with_command_outputs(Process& process, const Text& line) {
    const std::string_view chars = line.str();
    Text result;
    std::size_t from = 0;
    bool is_quoted = false;
    for (std::size_t at = 0; at < chars.size(); ++at) {
        if (chars[at] == '\'') is_quoted = !is_quoted;
        const bool is_backquoted = chars[at] == '`';
        if (is_quoted || (!is_backquoted && !chars.substr(at).starts_with("$("))) continue;
        const std::size_t last = is_backquoted ? chars.find('`', at + 1) : end_of_reference(chars, at) - 1;
        if (last >= chars.size()) break;
        const std::size_t first = at + (is_backquoted ? 1 : 2);
        result += line.substr(from, at - from);
        result += shell_output(process, line.substr(first, last - first), line.substr(at, last + 1 - at).origin());
        at = last;
        from = last + 1;
    }
    return result += line.substr(from);
}

Text with_shell_variable(Text text, const std::string& name, const Text& value) {
    text = substitute(text, "${" + name + '}', value);
    for (std::size_t at = 0; (at = text.str().find('$' + name, at)) != nowhere;) {
        const std::size_t end = at + 1 + name.size();
        const bool is_whole_name = end == text.size() || !is_word_char(text.str()[end]);
        if (is_whole_name) text = (text.substr(0, at) += value) += text.substr(end);
        at += is_whole_name ? value.size() : 1;
    }
    return text;
}

/// Writes out `for NAME in WORDS; do BODY; done`, if no other loop is inside it.
Text with_loop_written_out(Process& process, const Text& line) {
    const std::string_view chars = line.str();
    const std::vector<std::string_view> words = split_words(chars, " \t\n;");
    const auto loop = std::ranges::find(words, "for");
    const auto body = std::find(loop, words.end(), "do");
    const auto done = std::find(body, words.end(), "done");
    if (done == words.end() || body - loop < 3 || loop[2] != "in" || std::count(body + 1, done, "do") > 0) return line;
    const auto start = [&](auto word) { return static_cast<std::size_t>(word->data() - chars.data()); };
    const auto between = [&](auto first, auto last) { return line.substr(start(first), start(last) - start(first)); };

    Text result = line.substr(0, start(loop));
    for (const Text& value : file_names(process, substitute(between(loop + 3, body), ";", {}))) {
        result += with_shell_variable(between(body + 1, done), std::string(loop[1]), value);
        process.machine.budget.spend_on(result);
    }
    return result.append("true", line.origin()) += line.substr(start(done) + done->size());
}

} // namespace

Text shell_output(Process& process, const Text& command, const Origin& origin) {
    const auto nested = process.nest(origin.statement);
    if (contains(command.str(), "mkdir")) process.machine.may_make_folders_early = true;
    CommandList list(process);
    if (const auto lines = list.run(with_command_outputs(process, command))) return {join(*lines, " "), origin};
    if (!command.known()) return Text::unknown(unknown_cause(command.str()), origin);
    std::string program = list.last_program();
    std::erase_if(program, [](char c) { return !is_word_char(c) && c != '-' && c != '+'; });
    return Text::unknown("the output of " + (program.empty() ? "a shell command" : program), origin);
}

Text with_shell_expansions(Process& process, const Text& line) {
    const Text filled = with_command_outputs(process, line);
    return contains(filled.str(), "for ") ? with_loop_written_out(process, filled) : filled;
}

} // namespace cudagen::make
