#include "formats/visual_studio/msbuild/evaluation/condition.h"

#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "model/text.h"
#include "model/truth.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/limits.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <optional>
#include <string_view>

namespace cudagen::msbuild {
namespace {

/// Separators beside an unknown part may belong to an entry that is not there.
constexpr std::string_view entry_separators = "; ";

bool is_marker(const char& c) { return !is_known({&c, 1}); }

std::string_view known_start(std::string_view text) {
    text = text.substr(0, static_cast<std::size_t>(std::ranges::find_if(text, is_marker) - text.begin()));
    return text.substr(0, text.find_last_not_of(entry_separators) + 1);
}

std::string_view known_end(std::string_view text) {
    text.remove_prefix(static_cast<std::size_t>(text.rend() - std::find_if(text.rbegin(), text.rend(), is_marker)));
    return text.substr(std::min(text.find_first_not_of(entry_separators), text.size()));
}

std::optional<std::vector<int>> parse_version_operand(std::string_view text) {
    auto parts = parse_dotted(text);
    if (parts && parts->size() < 2) parts.reset();
    return parts;
}

/// As numbers, else as booleans, else as text without case. The known ends of a partly known value count.
Truth are_equal(std::string_view left, std::string_view right) {
    if (!is_known(right)) std::swap(left, right);
    if (!is_known(right)) return Truth::unknown;
    if (!is_known(left)) {
        if (istarts_with(right, known_start(left)) && iends_with(right, known_end(left))) return Truth::unknown;
        return Truth::no;
    }
    if (iequals(left, right)) return Truth::yes;
    if (left.empty() || right.empty()) return Truth::no;
    if (has_symbolic_root(left) || has_symbolic_root(right)) return Truth::unknown;
    if (const auto number = parse_number(left)) return truth(number == parse_number(right));
    if (const auto flag = parse_boolean(left)) return truth(flag == parse_boolean(right));
    return Truth::no;
}

/// As numbers, else as versions, else a number against a version's major part. Nothing where that cannot be told.
std::optional<std::partial_ordering> order_of(std::string_view left, std::string_view right) {
    const auto left_number = parse_number(left);
    const auto right_number = parse_number(right);
    if (left_number && right_number) return *left_number <=> *right_number;
    const auto left_version = parse_version_operand(left);
    const auto right_version = parse_version_operand(right);
    if (left_version && right_version) return *left_version <=> *right_version;
    // A version is greater than the number that equals its major part.
    if (left_number && right_version)
        return *left_number > right_version->front() ? std::partial_ordering::greater : std::partial_ordering::less;
    if (left_version && right_number)
        return left_version->front() < *right_number ? std::partial_ordering::less : std::partial_ordering::greater;
    return std::nullopt;
}

/// Parses and evaluates in one go. Every part gives a string, as in MSBuild; one that is not known holds a marker.
class ConditionReader {
public:
    ConditionReader(const xml::Attribute& condition, const Scope& scope, std::string_view folder)
        : attribute_(condition), source_(condition.string()), rest_(source_), scope_(scope), folder_(folder) {
        scope_.in_condition = true;
    }

    Verdict verdict() {
        if (source_.empty()) return {};
        const std::string value = read_junction("or");
        if (!trim(rest_).empty()) fail(fmt::format("`{}` is not expected", trim(rest_).substr(0, 20)));
        if (const auto holds = parse_boolean(value)) return {*holds, {}};
        return {true, unknown_cause(undecided(value))};
    }

private:
    static std::string boolean(bool value) { return value ? "true" : "false"; }

    static Truth truth_of(std::string_view value) {
        const auto flag = parse_boolean(value);
        return flag ? truth(*flag) : Truth::unknown;
    }
    static std::string outcome(Truth result, std::string_view one, std::string_view other = {}) {
        return result == Truth::unknown ? undecided(one, other) : boolean(result == Truth::yes);
    }

    /// An unknown value, with the cause of the first operand that has one.
    static std::string undecided(std::string_view one, std::string_view other = {}) {
        std::string cause = unknown_cause(is_known(one) ? other : one);
        if (cause.empty() && (parse_toolkit_path(one) || parse_toolkit_path(other))) cause = installed_toolkit_cause;
        return Text::unknown(cause.empty() ? "a condition that cannot be decided here" : cause, {}).str();
    }

    [[noreturn]] void fail(std::string_view why) const {
        throw InputError(attribute_.value_span, fmt::format("the condition cannot be parsed: {} (MSB4092)", why));
    }

    void skip_space() {
        while (!rest_.empty() && is_space(rest_.front()))
            rest_.remove_prefix(1);
    }

    bool take(std::string_view token) {
        skip_space();
        const bool is_word = is_letter(token.front());
        if (!istarts_with(rest_, token) ||
            (is_word && rest_.size() > token.size() && is_word_char(rest_[token.size()])))
            return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    std::string_view take_prefix(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// A run of `or`, whose parts are runs of `and`.
    std::string read_junction(std::string_view connective) {
        const bool deciding = connective == "or";
        const auto read_part = [&] { return deciding ? read_junction("and") : read_comparison(); };
        const bool was_live = live_;
        std::string value = read_part();
        while (take(connective)) {
            const Truth left = truth_of(value);
            if (left == truth(deciding)) live_ = false;
            const std::string next = read_part();
            value = outcome((deciding ? either : both)(left, truth_of(next)), value, next);
        }
        live_ = was_live;
        return value;
    }

    std::string read_comparison() {
        std::string left = read_factor();
        for (const std::string_view relation : {"==", "!=", "<=", ">=", "<", ">"})
            if (take(relation)) return compare(left, relation, read_factor());
        return left;
    }

    static std::string compare(const std::string& left, std::string_view relation, const std::string& right) {
        if (relation == "==" || relation == "!=") {
            const Truth equal = are_equal(left, right);
            return outcome(relation == "==" ? equal : negation(equal), left, right);
        }
        const auto order = order_of(left, right);
        if (!order) return undecided(left, right);
        if (std::is_eq(*order)) return boolean(relation.ends_with('='));
        return boolean(std::is_lt(*order) == relation.starts_with('<'));
    }

    std::string read_factor() {
        if (++depth_ > limits::xml_depth) fail(fmt::format("it is nested more than {} deep", limits::xml_depth));
        std::string value;
        if (take("(")) {
            value = read_junction("or");
            if (!take(")")) fail("a `)` is missing");
        } else if (!rest_.starts_with("!=") && take("!")) {
            value = read_factor();
            value = outcome(negation(truth_of(value)), value);
        } else {
            value = unescape(read_escaped_operand());
        }
        --depth_;
        return value;
    }

    [[nodiscard]] bool is_reference_at(std::size_t at) const {
        return at + 1 < rest_.size() && rest_[at + 1] == '(' &&
               (rest_[at] == '$' || rest_[at] == '@' || rest_[at] == '%');
    }

    /// Quotes within a reference do not end the string.
    std::string_view take_quoted() {
        bool references_close = true;
        for (std::size_t at = 1; at < rest_.size(); ++at) {
            if (rest_[at] == '\'') return take_prefix(at + 1).substr(1, at - 1);
            if (!references_close || !is_reference_at(at)) continue;
            const std::size_t close = find_closing_parenthesis(rest_, at + 1);
            references_close = close != std::string_view::npos;
            if (references_close) at = close;
        }
        fail("a quote is not closed");
    }

    std::string_view take_word() {
        const bool is_number = !rest_.empty() && (is_digit(rest_.front()) || contains("+-.", rest_.substr(0, 1)));
        const auto continues = [&](char c) {
            return is_number ? is_digit(c) || c == '.' || (istarts_with(rest_, "0x") && is_word_char(c))
                             : is_word_char(c) || static_cast<unsigned char>(c) > 0x7F;
        };
        std::size_t length = is_number ? 1 : 0;
        while (length < rest_.size() && continues(rest_[length]))
            ++length;
        const std::string_view word = take_prefix(length);
        if (word.empty() || is_one_of_ignoring_case(word, {"and", "or"})) fail("an operand is missing");
        return word;
    }

    std::string read_escaped_operand() {
        skip_space();
        if (rest_.starts_with('\'')) return value_of(take_quoted());
        if (is_reference_at(0)) {
            const std::size_t close = find_closing_parenthesis(rest_, 1);
            if (close == std::string_view::npos) fail("a `)` is missing");
            return value_of(take_prefix(close + 1));
        }
        const std::string_view word = take_word();
        return is_letter(word.front()) && take("(") ? read_call(word) : std::string(word);
    }

    std::string read_call(std::string_view function) {
        if (!is_one_of_ignoring_case(function, {"Exists", "HasTrailingSlash"}))
            fail(fmt::format("there is no function {}", function));
        if (++depth_ > limits::xml_depth) fail(fmt::format("it is nested more than {} deep", limits::xml_depth));
        const std::string argument = read_escaped_operand();
        --depth_;
        if (!take(")")) fail(fmt::format("{} takes one argument", function));
        if (iequals(function, "Exists")) return exists(argument);
        if (!argument.empty() && !is_known(argument.substr(argument.size() - 1))) return undecided(argument);
        return boolean(ends_in_slash(argument));
    }

    [[nodiscard]] std::string exists(const std::string& list) const {
        const auto entries = split_words(list, ";");
        for (const std::string_view entry : entries) {
            const auto found = path_exists(unescape(entry), folder_, scope_.evaluation.session);
            if (found != Truth::yes) return outcome(found, entry);
        }
        return boolean(!entries.empty());
    }

    [[nodiscard]] std::string value_of(std::string_view written) const {
        if (!live_) return {};
        if (written.find('(') == std::string_view::npos) return std::string(written);
        const Text value = expand({written, Origin::build_default_at(attribute_.span)}, scope_);
        return as_installed(value.str(), scope_.evaluation.session.options.toolkit);
    }

    const xml::Attribute& attribute_;
    std::string source_;
    std::string_view rest_;
    Scope scope_;
    std::string_view folder_;
    /// False past a short circuit, where operands are parsed but not expanded.
    bool live_ = true;
    int depth_ = 0;
};

/// Nearly every condition is the one that Visual Studio writes, which needs no parsing. Nothing for any other.
std::optional<bool> names_configuration(const xml::Attribute& condition, std::string_view configuration) {
    constexpr std::string_view start = "'$(Configuration)|$(Platform)'=='";
    std::string_view named = text_of(condition.value_span);
    if (configuration.empty() || !named.starts_with(start) || named.size() == start.size() || !named.ends_with('\''))
        return std::nullopt;
    named = named.substr(start.size(), named.size() - start.size() - 1);
    const auto is_plain = [](char c) { return is_word_char(c) || c == '|' || c == ' ' || c == '-'; };
    return std::ranges::all_of(named, is_plain) ? std::optional(iequals(named, configuration)) : std::nullopt;
}

} // namespace

Verdict judge(const xml::Element& element, const Scope& scope, std::string_view folder, const Doubt& outer) {
    const xml::Attribute* condition = element.attribute("Condition");
    if (condition == nullptr) return {true, outer};
    if (const auto holds = names_configuration(*condition, scope.evaluation.configuration_name)) return {*holds, outer};
    Verdict verdict = ConditionReader(*condition, scope, folder).verdict();
    if (verdict.doubt.empty()) verdict.doubt = outer;
    return verdict;
}

Truth path_exists(std::string_view path, std::string_view folder, Session& session) {
    if (iends_with(path, ".user.props") && istarts_with(paths::filename(path), "Microsoft.Cpp.")) return Truth::no;
    if (!is_known(path)) return Truth::unknown;
    const std::string resolved = paths::resolve(folder, path);
    // A drive that the project is not on belongs to the machine that builds.
    const bool is_elsewhere = !iequals(resolved.substr(0, 2), folder.substr(0, 2)) &&
                              (!resolved.starts_with('/') || resolved.starts_with("//"));
    if (is_elsewhere || has_symbolic_root(resolved) || parse_toolkit_path(resolved))
        return exists_on_build_machine(resolved, session.options.toolkit);
    if (session.files.find_ignoring_case(resolved)) return Truth::yes;
    // Each user is meant to make the sheet from the sample beside it.
    if (paths::has_extension(resolved, ".props"))
        for (const std::string_view ending : {".example", ".sample", ".template", ".default", ".in"})
            if (session.files.find_ignoring_case(std::string(resolved).append(ending))) return Truth::unknown;
    return Truth::no;
}

} // namespace cudagen::msbuild
