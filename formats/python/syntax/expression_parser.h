#pragma once

#include "formats/python/syntax/node.h"
#include "formats/python/syntax/tokens.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace cudagen::python {

/// Reads expressions from tokens. The parser of statements builds on it.
class ExpressionParser {
public:
    explicit ExpressionParser(std::vector<Token> tokens, int depth = 0) : tokens_(std::move(tokens)), depth_(depth) {}

protected:
    using Kind = Node::Kind;

    [[nodiscard]] Level deeper() { return {depth_, peek().span, "the code passes"}; }
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
    }
    [[nodiscard]] bool is_at(Token::Kind kind) const { return peek().kind == kind; }
    [[nodiscard]] bool is_at(std::string_view text) const { return peek().text() == text; }

    [[nodiscard]] bool starts_expression() const {
        return is_at(Token::Kind::name) || is_at(Token::Kind::number) || is_at(Token::Kind::string) ||
               is_one_of(peek().text(), {"(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "yield"});
    }

    const Token& next() {
        const Token& token = peek();
        if (!token.text().empty()) end_of_last_ = token.span.end;
        ++at_;
        return token;
    }

    template <class Wanted> bool accept(Wanted wanted) {
        const bool found = is_at(wanted);
        if (found) next();
        return found;
    }

    void expect(std::string_view text) {
        if (!accept(text)) refuse(fmt::format("'{}'", text));
    }

    std::string expect_name() {
        if (!is_at(Token::Kind::name)) refuse("a name");
        return std::string(next().text());
    }

    [[noreturn]] void refuse(std::string_view expected) const {
        if (is_at(Token::Kind::indent)) throw InputError(peek().span, "the line is indented, but starts no block");
        throw InputError(peek().span, fmt::format("Python expects {} here", expected));
    }

    /// A node from `start` to the last token that was read.
    template <class... Nodes> Node make(Kind kind, const Span& start, std::string_view text = {}, Nodes... children) {
        Node node{kind, start, std::string(text)};
        (add(node, std::move(children)), ...);
        return finished(std::move(node));
    }

    [[nodiscard]] Node finished(Node node) const {
        node.span.end = std::max(node.span.begin, end_of_last_);
        return node;
    }

    static void add(Node& parent, Node child) {
        parent.height = std::max(parent.height, child.height + 1);
        Level::check(parent.height, child.span, "the code passes");
        parent.children.push_back(std::move(child));
    }

    Node expression() {
        const Level level = deeper();
        const Span start = peek().span;
        if (is_at("lambda")) return lambda();
        if (is_at("*") || is_at("**")) {
            const std::string_view stars = next().text();
            return make(Kind::starred, start, stars, expression());
        }
        if (accept("yield")) {
            const std::string_view from = accept("from") ? "from" : "";
            return make(Kind::yield, start, from, starts_expression() ? expressions() : Node());
        }
        if (is_at(Token::Kind::name) && peek(1).text() == ":=") {
            const std::string name = expect_name();
            next();
            return make(Kind::named, start, name, expression());
        }
        Node value = operation(0);
        if (!accept("if")) return value;
        Node test = operation(0);
        expect("else");
        return make(Kind::conditional, start, "", std::move(test), std::move(value), expression());
    }

    /// One expression, or a tuple without parentheses.
    Node expressions() { return listed(&ExpressionParser::expression); }

    /// What `for` assigns to.
    Node targets() { return listed(&ExpressionParser::target); }

    Node parameters(bool may_have_types) {
        Node all{Kind::tuple, peek().span};
        while (!is_at(may_have_types ? ")" : ":")) {
            const Span start = peek().span;
            const std::string_view stars = is_one_of(peek().text(), {"*", "**", "/"}) ? next().text() : "";
            const std::string name = stars.empty() || is_at(Token::Kind::name) ? expect_name() : "";
            if (may_have_types && accept(":")) expression();
            if (stars.empty()) add(all, make(Kind::keyword, start, name, accept("=") ? expression() : Node()));
            else if (stars != "/") add(all, make(Kind::starred, start, stars, make(Kind::name, start, name)));
            if (!accept(",")) break;
        }
        return finished(std::move(all));
    }

    /// Adds what stands between the parentheses, the first of which has been read.
    void add_arguments(Node& call) {
        while (!is_at(")")) {
            const Span start = peek().span;
            if (is_at(Token::Kind::name) && peek(1).text() == "=") {
                const std::string name = expect_name();
                next();
                add(call, make(Kind::keyword, start, name, expression()));
            } else {
                const bool follows_keyword = !call.children.empty() && call.children.back().is(Kind::keyword);
                if (follows_keyword && !is_at("*") && !is_at("**")) refuse("an argument with a name");
                Node value = expression();
                add(call, is_at("for") || is_at("async") ? comprehension(Kind::list, start, std::move(value))
                                                         : std::move(value));
            }
            if (!accept(",")) break;
        }
        if (!accept(")")) refuse("',' or ')'");
    }

private:
    /// The binary operators, from those that bind least.
    static constexpr std::array<std::string_view, 12> operators_by_precedence{
        "or", "and", "", "< > <= >= == != in is not", "|", "^", "&", "<< >>", "+ -", "* / // % @", "", "**"};
    static constexpr int negation_precedence = 2;
    static constexpr int comparison_precedence = 3;
    static constexpr int sign_precedence = 10;

    static int precedence_of(std::string_view word) {
        for (std::size_t level = 0; level < operators_by_precedence.size(); ++level)
            if (has_item(split_words(operators_by_precedence[level]), word)) return static_cast<int>(level);
        return -1;
    }

    Node listed(Node (ExpressionParser::*read)()) {
        Node tuple{Kind::tuple, peek().span};
        Node first = (this->*read)();
        if (!is_at(",")) return first;
        add(tuple, std::move(first));
        while (accept(",") && (starts_expression() || (read == &ExpressionParser::index && is_at(":"))))
            add(tuple, (this->*read)());
        return finished(std::move(tuple));
    }

    Node target() {
        const Span start = peek().span;
        return accept("*") ? make(Kind::starred, start, "*", primary()) : primary();
    }

    Node lambda() {
        const Span start = next().span;
        Node names = parameters(false);
        expect(":");
        return make(Kind::function, start, "", std::move(names), expression());
    }

    /// Reads the next operator if it binds at least as much as `precedence`, which it then sets.
    std::string binary_operator(int& precedence) {
        const int found = is_at(Token::Kind::symbol) || is_at(Token::Kind::keyword) ? precedence_of(peek().text()) : -1;
        if (found < precedence) return {};
        precedence = found;
        std::string word(next().text());
        if (word == "is" && accept("not")) return "is not";
        if (word != "not") return word;
        expect("in");
        return "not in";
    }

    Node operation(int least_precedence) {
        const Level level = deeper();
        const Span start = peek().span;
        Node left = operand();
        // `a < b < c` is `a < b and b < c`. Only a plain `b` is copied, since copies of copies would multiply.
        std::optional<Node> compared;
        for (;;) {
            int precedence = least_precedence;
            const std::string word = binary_operator(precedence);
            if (word.empty()) return left;
            Node right = operation(word == "**" ? sign_precedence : precedence + 1);
            std::optional<Node> earlier = std::exchange(compared, std::nullopt);
            constexpr int plain_height = 4;
            if (precedence == comparison_precedence) compared = right.height <= plain_height ? right : Node();
            if (earlier && compared)
                left = make(Kind::binary, start, "and", std::move(left),
                            make(Kind::binary, start, word, std::move(*earlier), std::move(right)));
            else left = make(Kind::binary, start, word, std::move(left), std::move(right));
        }
    }

    Node operand() {
        const Span start = peek().span;
        if (!is_one_of(peek().text(), {"not", "-", "+", "~", "await"})) return primary();
        const std::string_view word = next().text();
        return make(Kind::unary, start, word, operation(word == "not" ? negation_precedence : sign_precedence));
    }

    Node primary() {
        const Level level = deeper();
        const Span start = peek().span;
        for (Node value = atom();;) {
            if (accept(".")) {
                const std::string name = expect_name();
                value = make(Kind::attribute, start, name, std::move(value));
            } else if (accept("(")) {
                value = make(Kind::call, start, "", std::move(value));
                add_arguments(value);
                value = finished(std::move(value));
            } else if (accept("[")) {
                Node chosen = listed(&ExpressionParser::index);
                expect("]");
                value = make(Kind::subscript, start, "", std::move(value), std::move(chosen));
            } else {
                return value;
            }
        }
    }

    Node index() {
        const Span start = peek().span;
        const auto bound = [&] { return starts_expression() ? expression() : Node(); };
        Node first = is_at(":") ? Node() : expression();
        if (!accept(":")) return first;
        Node stop = bound();
        return make(Kind::slice, start, "", std::move(first), std::move(stop), accept(":") ? bound() : Node());
    }

    Node atom() {
        if (is_at(Token::Kind::string)) return strings();
        if (is_at("(")) return collection(Kind::tuple, ")");
        if (is_at("[")) return collection(Kind::list, "]");
        if (is_at("{")) return collection(Kind::set, "}");
        if (!is_at(Token::Kind::name) && !is_at(Token::Kind::number) && !is_at("...")) refuse("a value");
        const Token& token = next();
        return make(token.kind == Token::Kind::number ? Kind::number : Kind::name, token.span, token.text());
    }

    Node element() {
        const Span start = peek().span;
        Node key = expression();
        return accept(":") ? make(Kind::pair, start, "", std::move(key), expression()) : key;
    }

    Node collection(Kind kind, std::string_view closing) {
        Node all{kind, next().span};
        if (kind == Kind::set && is_at(closing)) all.kind = Kind::dict;
        bool has_comma = false;
        while (!is_at(closing)) {
            Node value = kind == Kind::set ? element() : expression();
            if (value.is(Kind::pair) || (value.is(Kind::starred) && value.text == "**")) all.kind = Kind::dict;
            if (!has_comma && (is_at("for") || is_at("async"))) {
                all = comprehension(kind == Kind::tuple ? Kind::list : all.kind, all.span, std::move(value));
                break;
            }
            add(all, std::move(value));
            if (!accept(",")) break;
            has_comma = true;
        }
        if (!accept(closing)) refuse(fmt::format("',' or '{}'", closing));
        if (all.is(Kind::tuple) && all.children.size() == 1 && !has_comma) return std::move(all.children.front());
        return finished(std::move(all));
    }

    Node comprehension(Kind kind, const Span& start, Node made) {
        Node all = make(Kind::comprehension, start, "", Node{kind}, std::move(made));
        while (is_at("for") || is_at("async") || is_at("if")) {
            Node clause{Kind::clause, peek().span};
            if (!accept("if")) {
                accept("async");
                expect("for");
                add(clause, targets());
                expect("in");
            }
            add(clause, operation(0));
            add(all, finished(std::move(clause)));
        }
        return finished(std::move(all));
    }

    Node strings() {
        Node all{Kind::string, peek().span};
        while (is_at(Token::Kind::string)) {
            const Span written = next().span;
            const Literal literal = read_literal(*written.file, written.begin);
            for (const Literal::Part& part : literal.parts) {
                Node piece{part.is_field ? Kind::field : Kind::piece, part.span,
                           part.is_field ? std::string(part.format) : literal.decoded(part)};
                if (part.is_field) {
                    ExpressionParser inner(tokenize(part.span, true), depth_);
                    add(piece, inner.expressions());
                    if (!inner.is_at(Token::Kind::end)) inner.refuse("'}'");
                }
                add(all, std::move(piece));
            }
        }
        return finished(std::move(all));
    }

    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    std::uint32_t end_of_last_ = 0;
    int depth_;
};

} // namespace cudagen::python
