#include "formats/make/language/rule_line.h"

#include "formats/make/language/assignment.h"
#include "formats/make/language/environment.h"
#include "formats/make/language/expansion.h"
#include "formats/make/syntax/scanning.h"
#include "support/collections.h"
#include "support/error.h"

#include <algorithm>

namespace cudagen::make {
namespace {

/// Passes over that of a drive, as make does on Windows.
std::size_t find_colon(std::string_view text) {
    for (std::size_t at = 0; (at = find_syntax(text, ":", at)) != nowhere; ++at) {
        const bool follows_letter = at > 0 && is_letter(text[at - 1]) && (at == 1 || !is_word_char(text[at - 2]));
        const std::string_view rest = text.substr(at + 1);
        const bool has_root = rest.starts_with('/') || (rest.starts_with('\\') && rest.size() > 1);
        if (!follows_letter || !has_root || (at > 1 && text[at - 2] == '.')) return at;
    }
    return nowhere;
}

Text without_current_folder(Text name) {
    while (name.size() > 2 && name.str().starts_with("./"))
        name = name.substr(std::min(name.str().find_first_not_of('/', 1), name.size() - 1));
    return name;
}

[[noreturn]] void refuse_line(const Line& line) {
    const std::string& written = line.written.str();
    if (written.starts_with(' '))
        throw InputError(line.span, "missing separator: a recipe line has to start with a tab, not with spaces");
    if (is_one_of(written.substr(0, written.find('(')), {"ifeq", "ifneq"}))
        throw InputError(line.span, "missing separator: a space has to follow ifeq and ifneq");
    throw InputError(line.span, "missing separator: this line is neither a rule nor an assignment");
}

void add_target_variable(Process& process, const Words& targets, Assignment assignment) {
    using Operator = Assignment::Operator;
    assignment.name = expand(process, assignment.name);
    if (assignment.op == Operator::if_unset && process.globals.find(assignment.name.str())) return;
    if (assignment.op == Operator::if_unset) assignment.op = Operator::deferred;
    for (const Text& target : targets)
        process.target_variables.push_back({target, assignment, process.branch});
    if (assignment.op != Operator::immediate) return;

    // The value is taken now, and sees what earlier lines have set for the same target.
    const std::size_t count = process.target_variables.size() - targets.size();
    for (std::size_t i = count; i < count + targets.size(); ++i) {
        Scope scope(process.journal, &process.globals);
        const Temporarily<Scope*> inside(process.scope, &scope);
        process.machine.budget.spend(count / 8);
        for (std::size_t earlier = 0; earlier < count; ++earlier)
            if (process.target_variables[earlier].target.str() == targets[i - count].str())
                assign(process, scope, Assignment(process.target_variables[earlier].assignment), Setter::file);
        const Text value = escaped(expand(process, assignment.value));
        process.target_variables[i].assignment.value = value;
    }
}

void offer_default_goal(Process& process, const Rule& rule) {
    const auto can_be_goal = [](const Text& target) {
        return !Pattern(target).has_percent() && (!target.str().starts_with('.') || contains(target.str(), "/"));
    };
    const auto goal = std::ranges::find_if(rule.targets, can_be_goal);
    if (goal != rule.targets.end() && value_of(process, ".DEFAULT_GOAL").empty())
        define_variable(process, ".DEFAULT_GOAL", *goal, Setter::file);
}

/// Splits off the target pattern and a recipe that only expansion has brought to light.
void read_prerequisites(Text text, const Line& line, Rule& rule) {
    if (const std::size_t semicolon = find_syntax(text.str(), ";"); semicolon != nowhere && rule.recipe.empty()) {
        rule.recipe.push_back({text.substr(semicolon + 1), rule.branch});
        text = text.substr(0, semicolon);
    }
    if (const std::size_t colon = find_colon(text.str()); colon != nowhere) {
        rule.target_pattern = without_current_folder(text.substr(0, colon).trimmed());
        text = text.substr(colon + 1);
        if (rule.target_pattern.known() && !Pattern(rule.target_pattern).has_percent())
            throw InputError(line.span, line.written.str().starts_with(' ')
                                            ? "a recipe line has to start with a tab, not with spaces"
                                            : "target pattern contains no '%': the line has a second colon");
    }
    rule.prerequisites = std::move(text);
}

/// The expanded targets, and what follows the colon, not yet expanded. Nothing if there is no colon.
std::optional<std::pair<Text, Text>> split_at_colon(Process& process, const Text& head, const Line& line) {
    const std::size_t written_colon = find_colon(head.str());
    const Text start = expand(process, head.substr(0, written_colon));
    if (const std::size_t colon = find_colon(start.str()); colon != nowhere)
        return std::pair(start.substr(0, colon), escaped(start.substr(colon + 1)) += head.substr(written_colon));
    if (written_colon != nowhere) return std::pair(start, head.substr(written_colon + 1));
    if (is_blank(start.str()) == Truth::no && start.known()) refuse_line(line);
    return std::nullopt;
}

} // namespace

Rule* read_rule_line(Process& process, const Line& line) {
    const std::string& written = line.written.str();
    std::size_t semicolon = find_syntax(written, ";#");
    if (semicolon != nowhere && written[semicolon] == '#') semicolon = nowhere;
    const Text head = without_comment(join_continued_lines(line.written.substr(0, semicolon)));
    auto parts = split_at_colon(process, head, line);
    if (!parts) return nullptr;
    auto& [targets, rest] = *parts;

    Rule rule{.has_double_colon = rest.str().starts_with(':'),
              .is_grouped = targets.str().ends_with('&'),
              .expands_twice = process.expands_twice,
              .branch = process.branch,
              .origin = line.written.origin()};
    if (rule.has_double_colon) rest = rest.substr(1);
    rule.targets = file_names(process, rule.is_grouped ? targets.substr(0, targets.size() - 1) : targets);
    if (std::optional<Assignment> assignment = parse_assignment(rest)) {
        assignment->value += join_continued_lines(line.written.substr(semicolon));
        add_target_variable(process, rule.targets, std::move(*assignment));
        return nullptr;
    }
    if (semicolon != nowhere)
        rule.recipe.push_back({join_recipe_lines(line.written.substr(semicolon + 1)), rule.branch});
    read_prerequisites(expand(process, rest), line, rule);
    if (has_item(rule.targets, ".SECONDEXPANSION", &Text::str)) process.expands_twice = true;
    offer_default_goal(process, rule);
    return &process.rules.emplace_back(std::move(rule));
}

Words file_names(Process& process, const Text& list) {
    process.machine.budget.spend_on_list(list, ' ');
    return words_of(map_words(list, [&](const Text& word) {
        const Text name = without_current_folder(word);
        const Text matches = name.known() && has_wildcard(name.str()) ? find_files(process, name) : Text();
        return matches.empty() ? name : matches;
    }));
}

} // namespace cudagen::make
