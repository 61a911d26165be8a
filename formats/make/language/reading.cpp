#include "formats/make/language/reading.h"

#include "formats/make/language/assignment.h"
#include "formats/make/language/environment.h"
#include "formats/make/language/expansion.h"
#include "formats/make/language/rule_line.h"
#include "formats/make/syntax/scanning.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"

#include <fmt/core.h>

namespace cudagen::make {
namespace {

struct Outcome {
    Truth holds = Truth::no;
    /// Where that is unknown.
    std::string cause;
};

/// The first `wanted` that is not inside brackets which open after `from`.
std::size_t find_outside_brackets(std::string_view text, char wanted, std::size_t from) {
    int depth = 0;
    for (std::size_t at = from; at < text.size(); ++at) {
        if (text[at] == wanted && depth <= 0) return at;
        if (text[at] == '(') ++depth;
        if (text[at] == ')') --depth;
    }
    return nowhere;
}

/// Reads `(a,b)` or `"a" "b"`.
std::optional<std::pair<Text, Text>> compared_texts(const Text& text) {
    const std::string_view chars = text.str();
    if (chars.starts_with('(')) {
        const std::size_t comma = find_outside_brackets(chars, ',', 1);
        const std::size_t close = comma == nowhere ? nowhere : find_outside_brackets(chars, ')', comma);
        if (close == nowhere) return std::nullopt;
        return std::pair(text.substr(1, chars.find_last_not_of(" \t", comma - 1)),
                         without_leading_blanks(text.substr(comma + 1, close - comma - 1)));
    }
    const auto closing_quote = [&](std::size_t open) {
        const bool is_quote = open < chars.size() && (chars[open] == '"' || chars[open] == '\'');
        return is_quote ? chars.find(chars[open], open + 1) : nowhere;
    };
    const std::size_t first_end = closing_quote(0);
    const std::size_t second = first_end == nowhere ? nowhere : chars.find_first_not_of(blanks, first_end + 1);
    const std::size_t second_end = closing_quote(second);
    if (second_end == nowhere) return std::nullopt;
    return std::pair(text.substr(1, first_end - 1), text.substr(second + 1, second_end - second - 1));
}

Outcome compare(Process& process, const Line& line) {
    const auto texts = compared_texts(line.rest);
    if (!texts) throw InputError(line.span, fmt::format("invalid syntax in conditional; write {} (A,B)", line.keyword));
    const Text one = expand_condition(process, texts->first);
    const std::vector<std::string> in_first = process.last_tested;
    const Text other = expand_condition(process, texts->second);
    for (const std::string& name : in_first)
        process.machine.tested.push_back({name, other.str()});
    for (const std::string& name : process.last_tested)
        process.machine.tested.push_back({name, one.str()});
    append_all(process.last_tested, in_first);
    return {are_equal(one.str(), other.str()), unknown_cause(one.str() + other.str())};
}

Outcome is_defined(Process& process, const Line& line) {
    const std::string name = expand(process, line.rest).trimmed().str();
    if (!is_known(name)) return {Truth::unknown, unknown_cause(name)};
    if (name.find_first_of(blanks) != nowhere)
        throw InputError(line.span, fmt::format("invalid syntax in conditional; {} takes one name", line.keyword));
    process.last_tested = {name};
    process.machine.tested.push_back({name, ""});
    if (const Text* local = find_local(process, name)) return {truth(!local->empty())};
    const std::optional<Variable> variable = process.scope->find(name);
    const std::string& unread = process.invocation.unread;
    if (!variable) return {unread.empty() ? Truth::no : Truth::unknown, unread};
    const std::string& text = variable->text.str();
    if (text.starts_with(choice::open) || is_blank(text) == Truth::unknown)
        return {Truth::unknown, unknown_cause(text)};
    return {truth(!text.empty())};
}

/// Evaluates `ifeq`, `ifneq`, `ifdef` or `ifndef`.
Outcome test_condition(Process& process, const Line& line) {
    Outcome outcome = line.keyword.ends_with("def") ? is_defined(process, line) : compare(process, line);
    if (line.keyword.starts_with("ifn")) outcome.holds = negation(outcome.holds);
    return outcome;
}

void run_include(Process& process, const Line& line) {
    const bool is_optional = line.keyword != "include";
    for (const Text& word : file_names(process, expand(process, line.rest))) {
        const Text possible = inside_possible_entry(word);
        const Text& name = possible.empty() ? word : possible;
        const Truth exists = file_exists(process, name.str());
        if (exists != Truth::yes) process.machine.may_make_folders_early = true;
        // The compiler writes these, and they hold nothing but prerequisites.
        if (is_one_of(paths::extension(name.str()), {".d", ".dep", ".depend", ".deps"})) {
            if (exists == Truth::yes && possible.empty() && process.branch == nullptr)
                process.machine.dependency_files.push_back(paths::resolve(process.invocation.folder, name.str()));
            continue;
        }
        if (exists == Truth::yes && possible.empty()) {
            read_makefile(process, name);
        } else if (exists == Truth::yes) {
            const auto read = [&] { return read_makefile(process, name), Text(); };
            process.either_way(unknown_cause(word.str()), read, [] { return Text(); });
        } else if (!is_optional) {
            if (exists == Truth::no && process.branch == nullptr) process.missing_includes.push_back(name);
            if (process.invocation.unread.empty())
                process.invocation.unread = name.known()
                                                ? fmt::format("the included file {}", paths::filename(name.str()))
                                                : unknown_cause(name.str());
        }
    }
}

void run_directive(Process& process, const Line& line) {
    if (line.keyword.ends_with("include")) return run_include(process, line);
    const Words words = words_of(expand(process, line.rest));
    if (line.keyword == "vpath") {
        if (words.size() > 1) process.search_paths.push_back({words[0], list_of({words.begin() + 1, words.end()})});
        else
            std::erase_if(process.search_paths, [&](const SearchPath& path) {
                return words.empty() || path.pattern.str() == words[0].str();
            });
    } else if (line.keyword.ends_with("export")) {
        const bool exports = line.keyword == "export";
        if (line.rest.empty()) process.exports_all = exports;
        for (const Text& name : words) {
            if (exports) process.exported.insert(name.str());
            else process.exported.erase(name.str());
        }
    }
}

void undefine(Process& process, const Assignment& assignment) {
    const std::optional<Variable> variable = process.globals.find(assignment.name.str());
    if (!variable || (variable->setter > Setter::file && !assignment.overrides)) return;
    process.globals.unset(assignment.name.str());
    process.exported.erase(assignment.name.str());
}

/// Which lines are recipes depends on the branches taken, so the lines are walked in order, not as a tree.
class LineRunner {
public:
    LineRunner(Process& process, std::span<const Line> lines) : process_(process), lines_(lines) {}

    void run() {
        if (const Line* end = run_block(true))
            throw InputError(end->span, fmt::format("extraneous '{}': no conditional is open here",
                                                    end->kind == Line::Kind::otherwise ? "else" : "endif"));
    }

private:
    [[nodiscard]] bool starts_with_tab(const Line& line) const {
        const std::optional<Variable> prefix = process_.globals.find(".RECIPEPREFIX");
        return line.written.str().starts_with(prefix && !prefix->text.empty() ? prefix->text.str().front() : '\t');
    }

    /// Returns the `else` or `endif` that ends the block, or null at the end of the lines.
    const Line* run_block(bool is_active) {
        while (next_ < lines_.size()) {
            const Line& line = lines_[next_++];
            if (line.span) process_.machine.budget.move_to(line.span);
            process_.machine.budget.spend(1);
            if (rule_ != nullptr && starts_with_tab(line)) {
                if (is_active) rule_->recipe.push_back({join_recipe_lines(line.written.substr(1)), process_.branch});
            } else if (line.kind == Line::Kind::otherwise || line.kind == Line::Kind::end_conditional) {
                return &line;
            } else if (line.kind == Line::Kind::conditional) {
                run_conditional(line, is_active);
            } else {
                const Text value = line.kind == Line::Kind::define ? read_definition(line) : line.assignment.value;
                if (is_active && line.kind != Line::Kind::blank) try_statement(line, value);
            }
        }
        return nullptr;
    }

    void run_conditional(const Line& line, bool is_active) {
        const auto nested = process_.nest(line.span);
        const Outcome outcome = is_active ? test_condition(process_, line) : Outcome();
        const Line* end = nullptr;
        const auto run_to_end = [&](bool is_taken) {
            end = run_block(is_taken);
            if (end == nullptr) throw InputError(line.span, "missing 'endif' for this conditional");
            return Text();
        };
        const auto run_rest = [&](bool is_taken) {
            if (end->kind == Line::Kind::end_conditional) return Text();
            if (!end->keyword.empty()) return run_conditional(*end, is_taken), Text();
            run_to_end(is_taken);
            if (end->kind == Line::Kind::otherwise) throw InputError(end->span, "only one 'else' per conditional");
            return Text();
        };
        if (outcome.holds == Truth::unknown) {
            Rule* const open_rule = rule_;
            process_.either_way(
                outcome.cause, [&] { return run_to_end(true); },
                [&] {
                    if (open_rule != nullptr) rule_ = open_rule;
                    return run_rest(true);
                });
        } else {
            run_to_end(is_active && outcome.holds == Truth::yes);
            run_rest(is_active && outcome.holds == Truth::no);
        }
    }

    Text read_definition(const Line& opening) {
        Words body;
        for (int depth = 1; next_ < lines_.size();) {
            const Line& line = lines_[next_++];
            const std::vector<std::string_view> words = split_words(line.written.str());
            const std::string_view first = words.empty() || starts_with_tab(line) ? "" : words.front();
            if (first == "define") ++depth;
            if (first == "endef" && --depth == 0) return Text::join(body, "\n");
            body.push_back(join_continued_lines(line.written));
        }
        throw InputError(opening.span, "missing 'endef', unterminated 'define'");
    }

    /// A fault in a branch that make may never take ends that branch only.
    void try_statement(const Line& line, const Text& value) {
        try {
            run_statement(line, value);
        } catch (const InputError& error) {
            if (process_.branch == nullptr) throw;
            process_.machine.budget.spend(1);
            process_.stop = Stop{.message = error.what()};
        }
    }

    void run_statement(const Line& line, const Text& value) {
        rule_ = nullptr;
        if (line.kind == Line::Kind::directive) return run_directive(process_, line);
        if (line.kind == Line::Kind::rule) {
            if (starts_with_tab(line))
                throw InputError(line.span, "recipe commences before first target: the line starts with a tab, "
                                            "but no rule stands above it");
            rule_ = read_rule_line(process_, line);
            return;
        }
        Assignment assignment = line.assignment;
        assignment.name = expand(process_, assignment.name).trimmed();
        assignment.value = value;
        if (assignment.name.empty()) throw InputError(line.span, "empty variable name");
        if (line.kind == Line::Kind::undefine) undefine(process_, assignment);
        else assign(process_, process_.globals, assignment, Setter::file);
    }

    Process& process_;
    std::span<const Line> lines_;
    std::size_t next_ = 0;
    /// The rule that takes recipe lines.
    Rule* rule_ = nullptr;
};

} // namespace

void run_lines(Process& process, std::span<const Line> lines) {
    for (const Line& line : lines)
        if (!line.assignment.name.empty()) process.assigned.insert(line.assignment.name.str());
    LineRunner(process, lines).run();
}

void read_makefile(Process& process, const Text& name) {
    const auto nested = process.nest(name.origin().statement);
    const SourceFile& file = process.machine.files.load(paths::resolve(process.invocation.folder, name.str()));
    const auto [parsed, is_new] = process.machine.lines.try_emplace(&file);
    if (is_new) {
        refuse_merge_conflict(file);
        refuse_bare_carriage_returns(file, "make");
        parsed->second = parse_lines(file);
    }
    process.globals.append("MAKEFILE_LIST", escaped(name), Setter::file);
    run_lines(process, parsed->second);
}

} // namespace cudagen::make
