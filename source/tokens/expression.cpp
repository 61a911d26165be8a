#include "source/tokens/expression.h"

#include "support/text/character_set.h"
#include "support/text/strings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace cudagen::source {
namespace {

/// Each level scans its tokens again, so this bounds both the time and the depth of recursion.
constexpr std::size_t longest_expression = 300;
/// Values stay below this, so that no sum overflows.
constexpr std::int64_t largest_integer = std::int64_t{1} << 61;

/// Higher binds tighter; 0 for what is no binary operator.
int precedence_of(const Token& token) {
    switch (token.symbol) {
    case ',': return 1;
    case '=':
    case '?': return 2;
    case '|': return 5;
    case '^': return 6;
    case '&': return 7;
    case '<':
    case '>': return 9;
    case '+':
    case '-': return 11;
    case '*':
    case '/':
    case '%': return 12;
    case 0: break;
    default: return 0;
    }
    if (token.is("||") || token.is("or")) return 3;
    if (token.is("&&") || token.is("and")) return 4;
    if (token.kind != Token::Kind::punctuation) return 0;
    if (token.is("==") || token.is("!=")) return 8;
    if (token.is("<=") || token.is(">=")) return 9;
    if (token.is("<<") || token.is(">>")) return 10;
    return token.text().ends_with('=') ? 2 : 0;
}

bool is_type_in_cast(Tokens type) {
    const auto may_be_in_type = [](const Token& token) {
        return (token.is_name() && !token.is(Role::keyword)) || token.is_any("*&<>") || token.is("::");
    };
    if (type.empty() || !type.front().is_name() || !std::ranges::all_of(type, may_be_in_type)) return false;
    return type.back().is('*') || type.back().is(Role::basic_type) ||
           (type.size() == 1 && (type.back().text().ends_with("_t") || type.back().is("uint")));
}

/// The length of the C-style cast that the tokens start with.
std::size_t cast_length(Tokens tokens) {
    if (tokens.empty() || !tokens[0].is('(')) return 0;
    const std::size_t end = index_after(tokens, 0);
    return end < tokens.size() && is_type_in_cast(inside(tokens, 0)) ? end : 0;
}

bool is_named_cast(const Token& token) { return token.is(Role::keyword) && token.text().ends_with("_cast"); }

Integer in_range(std::int64_t value) { return std::abs(value) < largest_integer ? Integer(value) : std::nullopt; }

Integer literal_value(std::string_view literal) {
    std::string digits = to_lower(literal);
    std::erase(digits, '\'');
    digits.erase(digits.find_last_not_of("ul") + 1);
    const bool prefixed = digits.starts_with("0x") || digits.starts_with("0b");
    int base = digits.starts_with('0') ? 8 : 10;
    if (prefixed) base = digits[1] == 'x' ? 16 : 2;
    std::int64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data() + (prefixed ? 2 : 0), end, value, base);
    return result.ec == std::errc{} && result.ptr == end ? in_range(value) : std::nullopt;
}

Integer calculated(std::string_view operation, std::int64_t a, std::int64_t b) {
    if (operation == "+") return in_range(a + b);
    if (operation == "-") return in_range(a - b);
    if (operation == "*") return checked_product(a, b);
    if (operation == "/" && b != 0) return a / b;
    if (operation == "%" && b != 0) return a % b;
    if (operation == "&") return a & b;
    if (operation == "|") return a | b;
    if (operation == "^") return a ^ b;
    const bool can_shift = b >= 0 && b < 61;
    if (operation == "<<" && can_shift) return checked_product(a, std::int64_t{1} << b);
    if (operation == ">>" && can_shift) return a >> b;
    if (operation == "==") return a == b;
    if (operation == "!=") return a != b;
    if (operation == "<") return a < b;
    if (operation == ">") return a > b;
    if (operation == "<=") return a <= b;
    if (operation == ">=") return a >= b;
    return std::nullopt;
}

Integer chosen_alternative(Integer condition, Tokens alternatives, const std::function<Integer(Tokens)>& operand) {
    int nested = 0;
    for (std::size_t at = 0; condition && at < alternatives.size(); at = index_after(alternatives, at)) {
        if (alternatives[at].is('?')) ++nested;
        if (alternatives[at].is(':') && nested-- == 0)
            return evaluate(*condition != 0 ? alternatives.first(at) : alternatives.subspan(at + 1), operand);
    }
    return std::nullopt;
}

Integer value_of_binary(const BinaryExpression& binary, const std::function<Integer(Tokens)>& operand) {
    const Integer left = evaluate(binary.left, operand);
    if (binary.operation == "?") return chosen_alternative(left, binary.right, operand);
    const bool is_or = is_one_of(binary.operation, {"||", "or"});
    const bool is_logical = is_or || is_one_of(binary.operation, {"&&", "and"});
    const auto settles = [&](Integer side) { return is_logical && side && (*side != 0) == is_or; };
    if (settles(left)) return is_or;
    const Integer right = evaluate(binary.right, operand);
    if (settles(right)) return is_or;
    if (!left || !right) return std::nullopt;
    return is_logical ? Integer(!is_or) : calculated(binary.operation, *left, *right);
}

} // namespace

Tokens inside(Tokens tokens, std::size_t open) {
    const std::size_t end = index_after(tokens, open);
    return tokens[open].partner > 0 && end <= tokens.size() ? tokens.subspan(open + 1, end - open - 2) : Tokens{};
}

std::optional<std::size_t> skip_template_arguments(Tokens tokens, std::size_t open) {
    int depth = 0;
    std::size_t steps = 0;
    for (std::size_t at = open; at < tokens.size() && ++steps < longest_expression; at = index_after(tokens, at)) {
        const Token& token = tokens[at];
        if (token.kind != Token::Kind::punctuation && depth > 0) continue;
        static constexpr CharacterSet ends_search(";{})]?");
        if (token.is('<')) ++depth;
        else if (token.is('>') || token.is(">>")) depth -= static_cast<int>(token.text().size());
        else if (ends_search(token.symbol) || token.is("||")) break;
        if (depth <= 0) return depth == 0 && at > open ? std::optional(at + 1) : std::nullopt;
    }
    return std::nullopt;
}

std::vector<Tokens> split_list(Tokens tokens, std::size_t most) {
    std::vector<Tokens> parts;
    if (constexpr std::size_t usual_most = 8; !tokens.empty()) parts.reserve(usual_most);
    std::size_t begin = 0;
    for (std::size_t at = 0; at < tokens.size(); at = index_after(tokens, at)) {
        if (tokens[at].is('<') && at > 0 && tokens[at - 1].is_name()) {
            at = skip_template_arguments(tokens, at).value_or(at + 1) - 1;
        } else if (tokens[at].is(',')) {
            parts.push_back(tokens.subspan(begin, at - begin));
            if (parts.size() == most) return parts;
            begin = at + 1;
        }
    }
    if (!tokens.empty()) parts.push_back(tokens.subspan(begin));
    return parts;
}

Tokens without_parentheses(Tokens expression) {
    while (expression.size() > 2 && expression[0].is('(') && index_after(expression, 0) == expression.size())
        expression = inside(expression, 0);
    return expression;
}

Tokens without_casts(Tokens expression) {
    while (true) {
        expression = without_parentheses(expression);
        if (expression.size() < 2 || expression.size() > longest_expression) return expression;
        std::size_t length = cast_length(expression);
        if (is_named_cast(expression[0])) length = skip_template_arguments(expression, 1).value_or(0);
        if (length == 0 || as_binary(expression)) return expression;
        expression = expression.subspan(length);
    }
}

std::optional<BinaryExpression> as_binary(Tokens expression) {
    if (expression.size() > longest_expression) return std::nullopt;
    std::size_t weakest = 0;
    int weakest_precedence = 0;
    bool after_operand = false;
    for (std::size_t at = 0; at < expression.size(); at = index_after(expression, at)) {
        const Token& token = expression[at];
        if (is_named_cast(token)) at = skip_template_arguments(expression, at + 1).value_or(at + 1) - 1;
        const int precedence = after_operand ? precedence_of(token) : 0;
        // Assignments and `?` group from the right.
        const bool groups_left = precedence != 2;
        if (precedence > 0 &&
            (weakest == 0 || precedence < weakest_precedence || (precedence == weakest_precedence && groups_left))) {
            weakest = at;
            weakest_precedence = precedence;
        }
        if (token.is('(')) after_operand = after_operand || cast_length(expression.subspan(at)) == 0;
        else if (token.kind != Token::Kind::punctuation) after_operand = precedence == 0;
        else if (!token.is("++") && !token.is("--")) after_operand = token.partner > 0;
    }
    if (weakest == 0) return std::nullopt;
    return BinaryExpression{expression.first(weakest), expression[weakest].text(), expression.subspan(weakest + 1)};
}

std::optional<CallExpression> as_call(Tokens expression) {
    while (expression.size() > 2 && (expression[0].is("::") || expression[1].is("::")))
        expression = expression.subspan(1);
    if (expression.size() < 3 || !expression[0].is_name() || !expression[1].is_any("({") ||
        index_after(expression, 1) != expression.size())
        return std::nullopt;
    return CallExpression{expression[0].text(), split_list(inside(expression, 1))};
}

Integer checked_product(Integer a, Integer b) {
    if (!a || !b || (*b != 0 && std::abs(*a) >= largest_integer / std::abs(*b))) return std::nullopt;
    return *a * *b;
}

Integer evaluate(Tokens expression, const std::function<Integer(Tokens)>& operand) {
    expression = without_parentheses(expression);
    if (expression.empty() || expression.size() > longest_expression) return std::nullopt;
    if (const auto binary = as_binary(expression)) return value_of_binary(*binary, operand);
    const Token& first = expression.front();
    if (!first.certain) return std::nullopt;
    if (expression.size() == 1 && first.kind == Token::Kind::number) return literal_value(first.text());
    if (expression.size() == 1 && (first.is("true") || first.is("false"))) return first.is("true");
    if (!first.is_any("!-+~") && !first.is("not")) return operand(expression);
    const Integer value = evaluate(expression.subspan(1), operand);
    if (!value || first.is('+')) return value;
    if (first.is('-')) return -*value;
    return first.is('~') ? Integer(~*value) : Integer(*value == 0);
}

} // namespace cudagen::source
