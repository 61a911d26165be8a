#include "formats/cmake/language/condition.h"

#include "formats/cmake/language/interpreter.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/language/targets.h"
#include "formats/cmake/values/partial.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>
#include <cstdlib>

namespace cudagen::cmake {
namespace {

/// Without the `STR` or `VERSION_` before it.
std::string_view bare_relation(std::string_view word) {
    if (word.starts_with("STR")) return word.substr(3);
    return word.starts_with("VERSION_") ? word.substr(8) : word;
}

/// What a word does in a condition.
enum class Operator : std::uint8_t { none, test, comparison, negation, junction };

Operator operator_of(std::string_view word) {
    if (word == "NOT") return Operator::negation;
    if (word == "AND" || word == "OR") return Operator::junction;
    if (constexpr std::string_view longest = "VERSION_GREATER_EQUAL"; word.size() > longest.size())
        return Operator::none;
    if (is_one_of(word, {"DEFINED", "TARGET", "EXISTS", "COMMAND", "POLICY", "TEST", "IS_DIRECTORY", "IS_ABSOLUTE",
                         "IS_SYMLINK", "IS_READABLE", "IS_WRITABLE", "IS_EXECUTABLE"}))
        return Operator::test;
    const bool compares = is_one_of(word, {"MATCHES", "IN_LIST", "IS_NEWER_THAN", "PATH_EQUAL"}) ||
                          is_one_of(bare_relation(word), {"LESS", "LESS_EQUAL", "EQUAL", "GREATER_EQUAL", "GREATER"});
    return compares ? Operator::comparison : Operator::none;
}

struct Term {
    Text text;
    bool quoted = false;
    /// It stands in the file as it is, so it is likely the name of a variable.
    bool literal = false;
    Operator role = quoted ? Operator::none : operator_of(text.str());
    /// Known only for the outcome of an operator. Its text is then made only where another operator compares it.
    Truth outcome = Truth::unknown;

    [[nodiscard]] bool is(std::string_view keyword) const { return !quoted && text.str() == keyword; }
    [[nodiscard]] Text as_text() const {
        return outcome != Truth::unknown ? Text(outcome == Truth::yes ? "1" : "0", {}) : text;
    }
};
using Terms = std::vector<Term>;

/// Spares most names a call of strtod, which also takes `inf` and `nan`.
bool may_be_number(std::string_view text) {
    return text.empty() || !is_letter(text.front()) || istarts_with(text, "inf") || istarts_with(text, "nan");
}

std::optional<double> leading_number(const std::string& text, bool whole = false) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    return end == text.c_str() || (whole && *end != '\0') ? std::nullopt : std::optional(number);
}

/// Whether a partly unknown text may equal a known one.
bool may_equal(const Text& partial, const std::string& known) {
    const std::string_view chars = partial.str();
    if (const Text possible = inside_possible_entry(partial); !possible.empty())
        return known.empty() || known == possible.str();
    if (contains(chars, ";")) return !known.empty() || truth_of(chars) != Truth::yes;
    return known.starts_with(chars.substr(0, chars.find(marker_open)));
}

/// Reduces the terms level by level, as CMake does: parentheses, tests, comparisons, NOT, then AND and OR alike.
class Condition {
public:
    explicit Condition(Interpreter& interpreter) : interpreter_(interpreter), variables_(interpreter.variables) {}

    Verdict run(Terms terms) {
        const bool is_flat = std::ranges::none_of(terms, [](const Term& term) { return term.is("("); });
        const Truth verdict = is_flat ? reduce(std::move(terms)) : reduce_nested(std::move(terms));
        return {verdict, cause_.empty() && verdict == Truth::unknown ? "a condition that CMake may refuse" : cause_};
    }

private:
    Truth reduce_nested(Terms terms) {
        std::vector<std::size_t> open;
        Terms pending;
        for (Term& term : terms) {
            if (term.is("(")) {
                open.push_back(pending.size());
            } else if (term.is(")") && !open.empty()) {
                const auto begin = pending.begin() + static_cast<std::ptrdiff_t>(open.back());
                Terms inner(std::make_move_iterator(begin), std::make_move_iterator(pending.end()));
                pending.erase(begin, pending.end());
                pending.push_back(result(reduce(std::move(inner))));
                open.pop_back();
            } else {
                pending.push_back(std::move(term));
            }
        }
        return open.empty() ? reduce(std::move(pending)) : Truth::unknown;
    }

    Truth unknown(std::string_view cause) {
        if (cause_.empty()) cause_ = cause;
        return Truth::unknown;
    }
    Truth unknown(const Text& value) { return unknown(unknown_cause(value.str())); }
    Truth because(Truth verdict, std::string_view cause) {
        return verdict == Truth::unknown ? unknown(cause) : verdict;
    }

    Term result(Truth verdict) const {
        if (verdict == Truth::unknown) return {Text::unknown(cause_, {}), true};
        return {.quoted = true, .outcome = verdict};
    }

    /// How many terms an operator of that role takes from the start of `rest`, if one stands there, and its outcome.
    std::pair<std::size_t, Truth> apply(Operator role, std::span<const Term> rest) {
        if (role == Operator::comparison && rest.size() >= 2 && rest[0].is("MATCHES")) return {2, Truth::no};
        const std::size_t place = role == Operator::test || role == Operator::negation ? 0 : 1;
        if (rest.size() < place + 2 || rest[place].role != role) return {0, Truth::no};
        if (role == Operator::test) return {2, test(rest[0].text.str(), rest[1].as_text())};
        if (role == Operator::negation) return {2, negation(value_of(rest[1]))};
        if (role == Operator::comparison) return {3, compare(rest[0], rest[1].text.str(), rest[2])};
        // The operand that is read first gives the cause, and compilers differ in the order of a call's arguments.
        const Truth right = value_of(rest[2]);
        return {3, (rest[1].is("AND") ? both : either)(value_of(rest[0]), right)};
    }

    /// Applies the operators of one role at each position, again and again until nothing changes.
    void sweep(Terms& terms, Operator role) {
        std::size_t before = 0;
        while (terms.size() > 1 && before != terms.size() && has_item(terms, role, &Term::role)) {
            before = terms.size();
            interpreter_.budget.spend(before / 4);
            std::size_t kept = 0;
            for (std::size_t at = 0; at < terms.size(); ++kept) {
                const auto [taken, verdict] = apply(role, std::span(terms).subspan(at));
                if (taken > 0) terms[kept] = result(verdict);
                else if (kept != at) terms[kept] = std::move(terms[at]);
                at += std::max<std::size_t>(taken, 1);
            }
            terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(kept), terms.end());
        }
    }

    Truth reduce(Terms terms) {
        for (const Operator role : {Operator::test, Operator::comparison, Operator::negation, Operator::junction})
            sweep(terms, role);
        if (terms.size() < 2) return terms.empty() ? Truth::no : value_of(terms.front());
        const Term* unknown_term = first_where(terms, [](const Term& term) { return !term.text.known(); });
        return unknown_term != nullptr ? unknown(unknown_term->text) : Truth::unknown;
    }

    Truth value_of(const Term& term) {
        if (term.outcome != Truth::unknown) return term.outcome;
        const std::string& word = term.text.str();
        if (!term.text.known()) return unknown(term.text);
        if (is_true_constant(word)) return Truth::yes;
        if (is_false_constant(word)) return Truth::no;
        if (const auto number = may_be_number(word) ? leading_number(word, true) : std::nullopt)
            return truth(*number != 0);
        if (term.quoted) return Truth::no;
        const Value* value = variables_.find(word);
        const Truth verdict = value != nullptr ? truth_of(value->text.str()) : Truth::no;
        if (verdict == Truth::no) observe_switch_off(interpreter_, word);
        return verdict == Truth::unknown ? unknown(value->text) : verdict;
    }

    /// The value of the variable that a term names, or else the term itself.
    Text operand(const Term& term, bool on_the_left) {
        if (term.quoted || !term.text.known()) return term.as_text();
        const std::string& name = term.text.str();
        const Value* value = on_the_left && term.literal ? variables_.find(name) : variables_.scope().find(name);
        if (value == nullptr) return term.text;
        interpreter_.budget.spend_on(value->text);
        return value->maybe_unset && value->text.known() ? Text::unknown(name, {}) : value->text;
    }

    Truth is_defined(std::string_view name) {
        if (const auto entry = name_inside(name, "CACHE{"); !entry.empty()) return is_set(variables_.cache.find(entry));
        // The test is there to supply a default, and the default is what there is to check.
        if (const auto entry = name_inside(name, "ENV{"); !entry.empty()) {
            const Text value = variables_.environment_text(entry);
            return variables_.environment.mentions(entry) ? is_set(variables_.environment.find(entry))
                                                          : truth(value.known() && !value.empty());
        }
        return is_set(variables_.find(name));
    }

    Truth test(std::string_view kind, const Text& subject) {
        const std::string& word = subject.str();
        if (kind == "IS_ABSOLUTE" && (subject.known() || paths::is_absolute(word)))
            return truth(paths::is_absolute(word) || word.starts_with('~'));
        if (!subject.known()) return unknown(subject);
        if (kind == "DEFINED") return because(is_defined(word), word);
        if (kind == "POLICY") return truth(Policies::parse(word).has_value());
        if (kind == "TARGET") return because(target_exists(interpreter_, word), "the target " + word);
        if (kind == "COMMAND") return because(interpreter_.has_command(to_lower(word)), "the command " + word);
        if (word.empty()) return Truth::no;
        const std::string path = interpreter_.resolve(word);
        Truth verdict = kind == "TEST" ? Truth::unknown : interpreter_.files.exists(path);
        if (verdict == Truth::yes && kind == "IS_DIRECTORY")
            verdict = truth(interpreter_.files.kind(path) != FileKind::file);
        else if (verdict == Truth::yes && !is_one_of(kind, {"EXISTS", "IS_READABLE"})) verdict = Truth::unknown;
        return because(verdict, "whether " + std::string(paths::filename(word)) + " exists");
    }

    Truth matches(const Text& subject, const Text& pattern) {
        const Regex* regex = interpreter_.regex(pattern.str());
        if (regex != nullptr && subject.known()) {
            const auto match = regex->search(subject.str(), interpreter_.budget);
            interpreter_.store_match(subject, match);
            return truth(match.has_value());
        }
        const Text& cause = subject.known() ? pattern : subject;
        interpreter_.store_unknown_match(unknown_like(cause));
        return unknown(cause);
    }

    Truth is_in_list(const Text& wanted, const Text& name) {
        const Text& list = interpreter_.list_named(name);
        // Here, unlike anywhere else, an empty list has one empty entry.
        if (list.empty()) return both(is_set(variables_.find(name.str())), equals(wanted, list));
        Truth found = Truth::no;
        for (const Text& entry : split_list(list, Empties::keep))
            found = either(found, equals(wanted, entry));
        return found;
    }

    Truth equals(const Text& a, const Text& b) {
        if (a.known() && b.known()) return truth(a.str() == b.str());
        if ((a.known() && !may_equal(b, a.str())) || (b.known() && !may_equal(a, b.str()))) return Truth::no;
        return unknown(a.known() ? b : a);
    }

    Truth compare(const Term& left, std::string_view comparison, const Term& right) {
        const Text a = operand(left, true);
        if (comparison == "MATCHES") return matches(a, right.as_text());
        if (comparison == "IN_LIST") return is_in_list(a, right.as_text());
        if (comparison == "IS_NEWER_THAN") return unknown("the age of a file");
        const Text b = operand(right, false);
        if (comparison == "STREQUAL") return equals(a, b);
        if (!a.known() || !b.known()) return unknown(a.known() ? b : a);
        if (comparison == "PATH_EQUAL") return truth(split_words(a.str(), "/") == split_words(b.str(), "/"));
        const std::string_view relation = bare_relation(comparison);
        if (comparison.starts_with("STR")) return truth(relation_holds(relation, a.str().compare(b.str())));
        if (comparison.starts_with("VERSION_"))
            return truth(relation_holds(relation, compare_versions(a.str(), b.str())));
        const auto x = leading_number(a.str());
        const auto y = leading_number(b.str());
        return truth(x && y && relation_holds(relation, static_cast<int>(*x > *y) - static_cast<int>(*x < *y)));
    }

    Interpreter& interpreter_;
    Variables& variables_;
    std::string cause_;
};

} // namespace

Verdict evaluate_condition(Interpreter& interpreter, const Command& command) {
    Terms terms;
    terms.reserve(command.arguments.size());
    Texts values;
    for (const Argument& argument : command.arguments) {
        values.clear();
        expand_argument(interpreter, command, argument, values);
        for (Text& value : values)
            terms.push_back({std::move(value), argument.kind != Argument::Kind::unquoted, argument.literal});
    }
    return Condition(interpreter).run(std::move(terms));
}

Verdict evaluate_condition(Interpreter& interpreter, const Texts& words) {
    return Condition(interpreter).run(transformed(words, [](const Text& word) { return Term{word, false, true}; }));
}

} // namespace cudagen::cmake
