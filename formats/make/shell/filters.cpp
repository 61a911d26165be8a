#include "formats/make/shell/programs.h"
#include "model/evaluation/regex.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>
#include <array>
#include <limits>

namespace cudagen::make {
namespace {

struct FilterArguments {
    /// The letters of the options, with the value of those that take one.
    std::map<char, std::string> options;
    std::vector<std::string> operands;

    [[nodiscard]] bool has(char letter) const { return options.contains(letter); }
};

/// Nothing if an option is in neither list.
std::optional<FilterArguments> parse_arguments(const ProgramRun& run, std::string_view flags,
                                               std::string_view with_value = "") {
    FilterArguments parsed;
    for (std::size_t at = 0; at < run.arguments.size(); ++at) {
        const std::string& word = run.arguments[at];
        const bool is_option = word.size() > 1 && word.starts_with('-');
        if (!is_option) parsed.operands.push_back(word);
        for (std::size_t i = 1; is_option && i < word.size(); ++i) {
            std::string& value = parsed.options[word[i]];
            if (has_item(flags, word[i])) continue;
            if (!has_item(with_value, word[i])) return std::nullopt;
            value = i + 1 == word.size() && at + 1 < run.arguments.size() ? run.arguments[++at] : word.substr(i + 1);
            break;
        }
    }
    return parsed;
}

/// Nothing for what POSIX or Perl has and Regex lacks.
std::optional<Regex> compile_regex(std::string_view pattern, bool is_extended) {
    if (contains(pattern, "[:") || contains(pattern, "{") || contains(pattern, "(?")) return std::nullopt;
    std::string translated;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const bool is_escaped = pattern[at] == '\\' && at + 1 < pattern.size();
        const char c = pattern[is_escaped ? ++at : at];
        if (is_escaped && is_word_char(c)) return std::nullopt;
        // In a basic expression, these are special only after a backslash.
        const bool is_inverted = !is_extended && contains("()+?|", {&c, 1});
        if (is_escaped != is_inverted) translated += '\\';
        translated += c;
    }
    return Regex::compile(translated);
}

ProgramResult run_grep(const ProgramRun& run) {
    const auto arguments = parse_arguments(run, "ivoqE");
    if (!arguments || arguments->operands.size() != 1) return {};
    const auto folded = [&](const std::string& text) { return arguments->has('i') ? to_lower(text) : text; };
    const auto regex = compile_regex(folded(arguments->operands[0]), arguments->has('E') || run.program == "egrep");
    if (!regex) return {};
    Printed printed;
    for (const std::string& line : run.input) {
        auto match = regex->search(folded(line), run.process.machine.budget);
        if (!arguments->has('o') && match.has_value() != arguments->has('v')) printed.lines.push_back(line);
        for (; arguments->has('o') && match && match->end() > match->begin();
             match = regex->search(folded(line), run.process.machine.budget, match->end()))
            printed.lines.push_back(line.substr(match->begin(), match->end() - match->begin()));
    }
    printed.succeeded = !printed.lines.empty();
    if (arguments->has('q')) printed.lines.clear();
    return printed;
}

std::string sed_replacement(std::string_view written, const std::string& line, const Regex::Match& match) {
    std::string text;
    for (std::size_t at = 0; at < written.size(); ++at) {
        const bool is_escaped = written[at] == '\\' && at + 1 < written.size();
        const char c = written[is_escaped ? ++at : at];
        if (is_escaped ? !is_digit(c) : c != '&') text += c;
        else text += match.group(Text(line, {}), is_escaped ? static_cast<std::size_t>(c - '0') : 0).str();
    }
    return text;
}

/// Takes a single `s` command.
ProgramResult run_sed(const ProgramRun& run) {
    const auto arguments = parse_arguments(run, "nEre");
    if (!arguments || arguments->operands.size() != 1) return {};
    const std::string& script = arguments->operands[0];
    if (script.size() < 2 || script[0] != 's') return {};
    const std::vector<std::string_view> parts = split(script, script[1]);
    if (parts.size() != 4 || !is_one_of(parts[3], {"", "g", "p"})) return {};
    const auto regex = compile_regex(parts[1], arguments->has('E') || arguments->has('r'));
    if (!regex) return {};
    Printed printed;
    for (const std::string& line : run.input) {
        auto match = regex->search(line, run.process.machine.budget);
        if (arguments->has('n') && (!match || parts[3] != "p")) continue;
        std::string changed;
        std::size_t from = 0;
        while (match) {
            changed += line.substr(from, match->begin() - from) + sed_replacement(parts[2], line, *match);
            run.process.machine.budget.spend_bytes(changed.size());
            from = match->end();
            const bool goes_on = parts[3] == "g" && from > match->begin() && from < line.size();
            match = goes_on ? regex->search(line, run.process.machine.budget, from) : std::nullopt;
        }
        printed.lines.push_back(changed + line.substr(from));
    }
    return printed;
}

/// Takes `{print $N}`.
ProgramResult run_awk(const ProgramRun& run) {
    const std::string script = replace_all(join(run.arguments, ""), " ", "");
    constexpr std::string_view start = "{print$";
    if (!script.starts_with(start) || !script.ends_with('}')) return {};
    const std::string field = script.substr(start.size(), script.size() - start.size() - 1);
    if (field != "NF" && parse_int(field).value_or(0) < 1) return {};
    return Printed{transformed(run.input, [&](const std::string& line) {
        const std::vector<std::string_view> words = split_words(line);
        const std::size_t number = field == "NF" ? words.size() : static_cast<std::size_t>(*parse_int(field));
        return number > 0 && number <= words.size() ? std::string(words[number - 1]) : "";
    })};
}

/// Takes one field, or one range of fields or characters.
ProgramResult run_cut(const ProgramRun& run) {
    auto arguments = parse_arguments(run, "", "dfc");
    if (!arguments || !arguments->operands.empty()) return {};
    const bool by_character = arguments->has('c');
    const std::vector<std::string_view> ends = split(arguments->options[by_character ? 'c' : 'f'], '-');
    const std::string separator = by_character ? "" : arguments->options['d'];
    const int first = parse_int(ends.front()).value_or(0);
    const int last = ends.back().empty() ? std::numeric_limits<int>::max() : parse_int(ends.back()).value_or(0);
    if (first < 1 || last < first || (!by_character && separator.size() != 1)) return {};
    const auto skipped = static_cast<std::size_t>(first - 1);
    const auto count = static_cast<std::size_t>(last) - skipped;
    return Printed{transformed(run.input, [&](const std::string& line) {
        if (by_character) return line.substr(std::min(skipped, line.size()), count);
        const std::vector<std::string_view> fields = split(line, separator[0]);
        std::vector<std::string> kept;
        for (std::size_t i = skipped; i < std::min(fields.size(), skipped + count); ++i)
            kept.emplace_back(fields[i]);
        return fields.size() == 1 ? line : join(kept, separator);
    })};
}

ProgramResult run_tr(const ProgramRun& run) {
    if (run.arguments.size() != 2) return {};
    const std::string& from = run.arguments[0];
    const std::string& to = run.arguments[1];
    const auto is_upper = [](std::string_view set) { return is_one_of(set, {"[:upper:]", "A-Z", "[A-Z]"}); };
    const auto is_lower = [](std::string_view set) { return is_one_of(set, {"[:lower:]", "a-z", "[a-z]"}); };
    if (is_upper(from) && is_lower(to))
        return Printed{transformed(run.input, [](const std::string& line) { return to_lower(line); })};
    if (is_lower(from) && is_upper(to))
        return Printed{transformed(run.input, [](const std::string& line) { return to_upper(line); })};
    if (to.size() != 1 || (from.size() != 1 && from != "-d")) return {};
    return Printed{transformed(run.input, [&](const std::string& line) {
        return from == "-d" ? replace_all(line, to, "") : replace_all(line, from, to);
    })};
}

ProgramResult run_head_or_tail(const ProgramRun& run) {
    const std::string option = replace_all(join(run.arguments, ""), "n", "");
    const int wanted = option.starts_with('-') ? parse_int(option.substr(1)).value_or(-1) : -1;
    if (wanted < 0) return {};
    const auto count = std::min<std::ptrdiff_t>(wanted, std::ssize(run.input));
    const auto first = run.program == "head" ? run.input.begin() : run.input.end() - count;
    return Printed{{first, first + count}};
}

ProgramResult run_sort(const ProgramRun& run) {
    if (!run.arguments.empty()) return {};
    Printed printed{run.input};
    std::ranges::sort(printed.lines);
    return printed;
}

ProgramResult run_xargs(const ProgramRun& run) {
    if (!is_one_of(join(run.arguments, ""), {"-n1basename", "-L1basename", "basename-a"})) return {};
    return Printed{transformed(run.input, [](const std::string& line) { return std::string(paths::filename(line)); })};
}

} // namespace

ProgramResult run_filter(const ProgramRun& run) {
    static constexpr auto filters = std::to_array<std::pair<std::string_view, ProgramResult (*)(const ProgramRun&)>>({
        {"grep", run_grep},
        {"egrep", run_grep},
        {"sed", run_sed},
        {"awk", run_awk},
        {"cut", run_cut},
        {"tr", run_tr},
        {"head", run_head_or_tail},
        {"tail", run_head_or_tail},
        {"sort", run_sort},
        {"xargs", run_xargs},
    });
    for (const auto& [name, stand_in] : filters)
        if (name == run.program) return stand_in(run);
    return {};
}

} // namespace cudagen::make
